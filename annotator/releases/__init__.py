"""Labels going out: exports, and frozen releases."""
