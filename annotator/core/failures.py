"""Tell the machine's troubles, which pass, from faults in the code."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = "The disk is full. Free some space, then try again."


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    # SQLite, PostgreSQL and safetensors say so only in words.
    return any(words in str(error) for words in ("disk is full", "No space left on device"))


def is_outage(error: BaseException) -> bool:
    """PostgreSQL is away, or undid a transaction that may be tried again."""
    from_postgresql = type(error.__cause__).__module__.startswith("psycopg")
    return from_postgresql and isinstance(error, OperationalError | InterfaceError)
