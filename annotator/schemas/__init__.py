"""Changing a project's event types and roles."""
