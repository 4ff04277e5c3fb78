"""A small project with work waiting at every stage. Installed only by `serve --demo`."""
