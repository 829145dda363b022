"""Words that the training corpus lacks: how likely each is, and what its tag may be."""
