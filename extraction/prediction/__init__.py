"""Find events in text: the predictor interface, and saved models that implement it."""
