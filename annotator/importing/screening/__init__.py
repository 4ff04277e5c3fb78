"""Editing templates, and measuring what they catch."""
