"""Named locks shared by every process of an installation, and released if their holder dies."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock


@contextmanager
def exclusive(name: str, *, patience: float | None = None) -> Iterator[None]:
    """Raises TimeoutError after `patience` seconds. Take it outside any transaction."""
    if connection.vendor != "postgresql":
        path = settings.HOME / "locks" / f"{name}.lock"
        with FileLock(path, timeout=-1 if patience is None else patience):
            yield
        return
    began = time.monotonic()
    while not _ask("pg_try_advisory_lock", name):
        if patience is not None and time.monotonic() - began > patience:
            raise TimeoutError(name)
        time.sleep(0.1)
    try:
        yield
    finally:
        with suppress(Error):  # a broken connection has given its locks up
            _ask("pg_advisory_unlock", name)


def _ask(function: str, name: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [zlib.crc32(name.encode())])
        return bool(cursor.fetchone()[0])
