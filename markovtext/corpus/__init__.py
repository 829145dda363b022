"""Files to sentences, raw or tagged; word lists; and the built-in corpus."""
