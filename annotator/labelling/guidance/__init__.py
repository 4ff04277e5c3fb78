"""Guidance for annotators: versions of the guidelines, replies to flags, and precedents."""
