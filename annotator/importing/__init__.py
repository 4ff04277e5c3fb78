"""Import scripts, sentences and labels, and correct how a script was read."""
