"""Finding people, places and organisations."""
