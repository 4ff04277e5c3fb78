"""Make a model that was trained elsewhere a version of a project's."""
