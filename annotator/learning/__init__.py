"""Models: retraining, pre-annotation, and the order of the queue."""
