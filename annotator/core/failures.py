"""Recognise a full disk or a database outage, which are not faults in the code."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = "The disk is full. Free some space, then try again."


def is_disk_full(error: BaseException | None) -> bool:
    """It also looks behind the error, since cleaning up after a failed write may fail too."""
    if error is None:
        return False
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    # SQLite, PostgreSQL and safetensors say so only in words.
    said = any(words in str(error) for words in ("disk is full", "No space left on device"))
    return said or is_disk_full(error.__context__)


def machine_trouble(error: BaseException) -> str:
    """What to tell someone at the command line, or "" for any other kind of error."""
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, OperationalError | InterfaceError):
        return f"The database cannot be used: {error}"
    # A closed pipe only means that the reader, such as `head`, has seen enough.
    return str(error) if isinstance(error, OSError) and error.errno != errno.EPIPE else ""


def is_outage(error: BaseException) -> bool:
    """PostgreSQL is away, or undid a transaction that may be tried again."""
    from_postgresql = type(error.__cause__).__module__.startswith("psycopg")
    return from_postgresql and isinstance(error, OperationalError | InterfaceError)
