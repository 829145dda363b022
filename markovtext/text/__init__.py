"""Characters, words and sentences: jieba, user dictionaries, width folding and scripts."""
