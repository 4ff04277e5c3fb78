"""An app of jobs that misbehave on request, with a migration that the product lacks."""
