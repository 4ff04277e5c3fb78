"""From a saved model and text to events."""
