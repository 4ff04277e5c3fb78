"""Notice a database that a later version of Scenemark has upgraded."""

import logging
import time
from collections.abc import Iterable
from functools import cache

from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]  # its app and its name

CHECK_SECONDS = 5
OUTDATED = (
    "This worker takes no jobs, because a newer Scenemark has upgraded the database. "
    "Upgrade Scenemark on this machine, and start the worker again."
)

logger = logging.getLogger(__name__)


def unknown_migrations(migrations: Iterable[Migration], loader: MigrationLoader) -> list[Migration]:
    known = set(loader.graph.nodes)
    known.update(replaced for m in loader.graph.nodes.values() if m for replaced in m.replaces)
    return sorted(set(migrations) - known)


def is_outdated() -> bool:
    """Whether the database has a migration that this process's code lacks."""
    loader = _loader()
    applied = MigrationRecorder(connection).migration_qs.values_list("app", "name")
    return bool(unknown_migrations(applied, loader))


def wait_while_outdated() -> None:
    """Exiting would only get the process started again. The wait ends if the upgrade is undone."""
    told = False
    while True:
        try:
            if not is_outdated():
                return
            if not told:
                logger.error(OUTDATED)
            told = True
        except Error:
            connection.close()
            if not told:  # an ordinary outage, which the caller knows how to sit out
                return
        time.sleep(CHECK_SECONDS)


@cache
def _loader() -> MigrationLoader:
    """Read once: files that are installed later are not the code that is running."""
    return MigrationLoader(None)
