"""The SQLite backend. Django requires a backend to be a package with a `base` module."""

import sqlite3

# Without these, Python searches at length for an adapter each time that it binds such a value.
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(type(None), {None: None}.get)
