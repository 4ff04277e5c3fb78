"""An LLM as a project's source of suggestions, and as a teacher of its models."""
