"""A SQLite backend whose writers take turns, and locks that work on both databases."""
