"""Dataset formats, in and out."""
