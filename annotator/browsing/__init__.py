"""Searching sentences and reading films."""
