"""What any part may need: compiled loops, arrays, threads, files and the model file."""
