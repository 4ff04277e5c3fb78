"""Active learning: which sentences to label next, and what that saves."""
