"""Named locks shared by every process of an installation, and released if their holder dies."""

import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock

# A server's limits on long transactions would take the lock from a holder who is still working.
_LIFT_TIME_LIMITS = """SELECT set_config(name, '0', true) FROM pg_settings
    WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')"""


@contextmanager
def exclusive(name: str, *, patience: float | None = None) -> Iterator[None]:
    """Raises TimeoutError after `patience` seconds. Take it outside any transaction."""
    if connection.vendor == "postgresql":
        with _advisory_lock(name, patience):
            yield
    else:
        path = settings.HOME / "locks" / f"{name}.lock"
        with FileLock(path, timeout=-1 if patience is None else patience):
            yield


@contextmanager
def _advisory_lock(name: str, patience: float | None) -> Iterator[None]:
    """Held by an open transaction on a second connection, which writes nothing.

    A session's lock would not do: between transactions, PgBouncer gives the session to others.
    """
    began = time.monotonic()
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        holder.set_autocommit(False)
        while True:
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [zlib.crc32(name.encode())])
            if cursor.fetchone()[0]:
                break
            holder.rollback()  # those who wait must not use up a pool
            if patience is not None and time.monotonic() - began > patience:
                raise TimeoutError(name)
            time.sleep(0.1)
        cursor.execute(_LIFT_TIME_LIMITS)
        try:
            yield
        finally:
            with suppress(Error):  # a broken connection has given its locks up
                holder.rollback()
