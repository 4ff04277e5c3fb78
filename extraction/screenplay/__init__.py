"""Read a script, in any format, into paragraphs of known kinds and then into sentences."""
