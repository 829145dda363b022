"""What a user has written: its file, and the two indexes that answer from it."""
