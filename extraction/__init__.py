"""Events in text: reading, screening, learning and scoring, with no web framework."""
