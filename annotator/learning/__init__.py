"""Models, their suggestions, and what to label next."""
