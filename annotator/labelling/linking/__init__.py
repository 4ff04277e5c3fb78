"""Links from arguments to a film's cast: the cast's edits, the Link queue and its answers."""
