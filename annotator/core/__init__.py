"""What every app shares: configuration, database helpers, stored files and API plumbing."""
