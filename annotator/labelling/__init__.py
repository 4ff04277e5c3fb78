"""The protocol: queues, assignments, annotations and accepted labels."""
