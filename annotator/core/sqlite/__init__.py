"""The SQLite backend. Django requires a backend to be a package with a `base` module."""
