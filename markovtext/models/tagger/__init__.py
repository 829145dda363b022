"""`Tagger`, with a file for each of its jobs. Its methods check arguments and delegate."""
