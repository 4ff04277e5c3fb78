"""The state of a project at a glance."""
