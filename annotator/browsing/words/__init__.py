"""See a word across the accepted labels, and correct many of them at once."""
