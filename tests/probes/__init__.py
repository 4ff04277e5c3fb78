"""An app of jobs that misbehave on request, for real workers to run."""
