"""The public classes, and the pretrained models `builtin` and `general`."""
