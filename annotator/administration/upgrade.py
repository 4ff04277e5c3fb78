"""Bring the database up to date with the code."""

import logging
import sqlite3
from contextlib import closing
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotator.administration.backup_tables import refuse_newer
from annotator.administration.backups import back_up
from annotator.core.atomic_files import whole_file
from annotator.core.locks import exclusive
from annotator.core.rows import direct_connection
from extraction.errors import InputError

logger = logging.getLogger(__name__)


def upgrade() -> None:
    if not _is_behind(MigrationExecutor(connection)):
        return
    with exclusive("upgrade"):
        executor = MigrationExecutor(connection)  # another process may have done it meanwhile
        if _is_behind(executor):
            if executor.loader.applied_migrations:
                _keep_a_copy(len(executor.loader.applied_migrations))
            migrate()


def migrate() -> None:
    """On SQLite, Django checks every foreign key after each migration. Once is enough."""
    database: Any = direct_connection()
    if not _is_behind(MigrationExecutor(connection)):
        return
    database.check_constraints = lambda: None
    try:
        call_command("migrate", verbosity=0, skip_checks=True)
    finally:
        del database.check_constraints
    database.check_constraints()


def _is_behind(executor: MigrationExecutor) -> bool:
    refuse_newer(executor.loader.applied_migrations, executor.loader, "The database")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _keep_a_copy(step: int) -> None:
    # Named for the step too, so that retrying a half-done upgrade spares the first copy.
    path = settings.HOME / "backups" / f"before-upgrade-{timezone.localdate()}-{step}"
    path.parent.mkdir(exist_ok=True)
    try:
        if connection.vendor == "sqlite":
            path = path.with_suffix(".sqlite3")
            with whole_file(path) as draft, closing(sqlite3.connect(draft)) as copy:
                connection.connection.backup(copy)
        else:
            back_up(path := path.with_suffix(".zip"))
    except (sqlite3.Error, OSError) as error:
        raise InputError(f"The database cannot be copied before its upgrade: {error}.") from None
    logger.warning("Upgrading the database. A copy of it as it was is in %s.", path)
