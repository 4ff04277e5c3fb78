"""One zip that holds the database, as of one moment, and the stored files."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotator.administration.backup_tables import (
    Table,
    columns_of,
    dump_rows,
    refuse_newer,
    tables_at,
)
from annotator.core.atomic_files import whole_file
from annotator.core.files import TEMPORARY
from annotator.core.storage import names_in
from extraction.errors import InputError
from extraction.formats.archives import open_to_write

FORMAT = 1
MANIFEST = "backup.json"
# Sessions would let whoever reads a backup sign in. The others describe a running server.
SKIPPED_TABLES = ("django_session", "accounts_attempt", "jobs_worker")


class TableFacts(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: int
    created_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, TableFacts]
    files: int


def back_up(path: Path) -> Manifest:
    """Write a backup. It only reads, so it blocks nobody and works before an upgrade."""
    with (
        whole_file(path) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED) as archive,
        _snapshot(),
    ):
        loader = MigrationLoader(connection)
        migrations = sorted(loader.applied_migrations)
        if not migrations:
            raise InputError("There is no data here. Check SCENEMARK_HOME and DATABASE_URL.")
        refuse_newer(migrations, loader, "The database")
        kept = (name for name in names_in("") if not name.startswith(f"{TEMPORARY}/"))
        manifest: Manifest = {
            "format": FORMAT,
            "created_at": timezone.now().isoformat(),
            "migrations": migrations,
            # A file is stored before its row, so those of the snapshot's rows are whole by now.
            "files": sum(_add_file(archive, name) for name in kept),
            "tables": {
                name: _add_table(archive, name, table)
                for name, table in tables_at(migrations).items()
                if name not in SKIPPED_TABLES
            },
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def summary(manifest: Manifest) -> str:
    rows = sum(table["rows"] for table in manifest["tables"].values())
    moment = manifest["created_at"][:16].replace("T", " ")
    return f"the data of {moment} UTC (rows: {rows:,}; stored files: {manifest['files']:,})"


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment, and takes no write lock."""
    database: Any = connection
    database.ensure_connection()
    mode, database.transaction_mode = getattr(database, "transaction_mode", None), None
    try:
        with transaction.atomic(durable=True):
            if database.vendor == "postgresql":
                database.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield
    finally:
        database.transaction_mode = mode


def _add_file(archive: ZipFile, name: str) -> bool:
    try:
        source = default_storage.open(name)
    except FileNotFoundError:  # a job has just finished with it
        return False
    # Models and releases do not shrink, so they go in as they are.
    with source, archive.open(ZipInfo(f"files/{name}"), "w", force_zip64=True) as target:
        shutil.copyfileobj(source, target)
    return True


def _add_table(archive: ZipFile, name: str, table: Table) -> TableFacts:
    rows = 0
    with open_to_write(archive, f"tables/{name}.jsonl", force_zip64=True) as entry:
        for count, lines in dump_rows(table):
            entry.write(lines)
            rows += count
    return {"columns": list(columns_of(table)), "rows": rows}
