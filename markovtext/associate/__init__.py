"""What is asked of an n-gram model: suggestions, phrases, blanks, pinyin, new text and scores."""
