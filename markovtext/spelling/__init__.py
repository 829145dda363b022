"""The noisy channel: from what is typed, such as pinyin, to the text that is meant."""
