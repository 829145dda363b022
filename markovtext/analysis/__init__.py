"""What is counted straight from a corpus: collocations, examples and new words."""
