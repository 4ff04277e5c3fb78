"""Bring the database up to date with the code."""

import logging
import sqlite3
from collections.abc import Iterable
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotator.database.locks import exclusive
from annotator.operations.files import whole_file
from extraction.errors import InputError

Migration = tuple[str, str]  # its app and its name

logger = logging.getLogger(__name__)


def upgrade() -> None:
    if not _is_behind(MigrationExecutor(connection)):
        return
    with exclusive("upgrade"):
        executor = MigrationExecutor(connection)  # another process may have done it meanwhile
        if _is_behind(executor):
            if connection.vendor == "sqlite" and executor.loader.applied_migrations:
                _keep_a_copy(len(executor.loader.applied_migrations))
            call_command("migrate", verbosity=0, skip_checks=True)


def refuse_newer(migrations: Iterable[Migration], loader: MigrationLoader, what: str) -> None:
    known = set(loader.graph.nodes)
    known.update(replaced for m in loader.graph.nodes.values() if m for replaced in m.replaces)
    if unknown := sorted(set(migrations) - known):
        raise InputError(
            f"{what} comes from a newer Scenemark, or from another program: it has the migration "
            f"{'.'.join(unknown[0])}. Upgrade Scenemark to open it."
        )


def _is_behind(executor: MigrationExecutor) -> bool:
    refuse_newer(executor.loader.applied_migrations, executor.loader, "The database")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _keep_a_copy(step: int) -> None:
    # Named for the step too, so that retrying a half-done upgrade spares the first copy.
    path = settings.HOME / "backups" / f"before-upgrade-{timezone.localdate()}-{step}.sqlite3"
    path.parent.mkdir(exist_ok=True)
    try:
        with whole_file(path) as draft, closing(sqlite3.connect(draft)) as copy:
            connection.connection.backup(copy)
    except sqlite3.Error as error:
        raise InputError(f"The database cannot be copied before its upgrade: {error}.") from None
    logger.warning("Upgrading the database. A copy of it as it was is in %s.", path)
