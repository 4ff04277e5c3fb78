"""Templates: word patterns that pick out the sentences likely to hold an event."""
