"""Load a backup into the tables of its own time, then migrate them to today's."""

import hashlib
import json
import secrets
import time
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Max
from msgspec import DecodeError

from annotator.accounts.models import User
from annotator.administration.backup_tables import (
    columns_of,
    load_rows,
    loading,
    refuse_newer,
    tables_at,
)
from annotator.administration.backups import FORMAT, MANIFEST, Manifest
from annotator.administration.upgrade import migrate
from annotator.core.database_version import Migration
from annotator.core.locks import exclusive
from annotator.jobs.models import Job
from annotator.labelling.linking.models import LinkAssignment
from annotator.labelling.models import Assignment, Correction, Flag
from annotator.projects.models import Project
from annotator.quality.pilots.models import PilotSentence
from extraction.errors import InputError
from extraction.formats.archives import open_to_read

MAX_MANIFEST_BYTES = 10_000_000
ID_GAP = 10**9
_DAMAGE = (BadZipFile, zlib.error, EOFError, UnicodeError, json.JSONDecodeError, DecodeError)


def restore(path: Path) -> Manifest:
    """All or nothing. The installation must have no people and no projects."""
    try:
        with ZipFile(path) as archive, exclusive("upgrade"):
            manifest = _manifest(archive, path.name)
            migrations = [(app, name) for app, name in manifest["migrations"]]
            loader = MigrationExecutor(connection).loader
            refuse_newer(migrations, loader, path.name)
            refuse_newer(loader.applied_migrations, loader, "The database")
            _require_empty()
            _migrate_to(migrations)
            try:
                _load(archive, manifest, migrations)
            except Exception:
                _verify(archive)
                raise
            migrate()
            _skip_issued_ids()
            return manifest
    except _DAMAGE as error:
        raise InputError(f"{path.name} is damaged, or is not a backup ({error}).") from None
    except (DataError, IntegrityError) as error:
        raise InputError(f"The database refused a row, so nothing is restored: {error}") from None


def _manifest(archive: ZipFile, name: str) -> Manifest:
    names = set(archive.namelist())
    if MANIFEST not in names:
        raise BadZipFile(f"it has no {MANIFEST}")
    with archive.open(MANIFEST) as file:
        manifest: Manifest = json.loads(file.read(MAX_MANIFEST_BYTES))
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise BadZipFile(f"{MANIFEST} names no format")
    if manifest["format"] > FORMAT:
        raise InputError(f"{name} has format {manifest['format']}. Upgrade Scenemark to open it.")
    if missing := Manifest.__required_keys__ - set(manifest):
        raise BadZipFile(f"{MANIFEST} lacks {min(missing)}")
    if missing := frozenset(f"tables/{table}.jsonl" for table in manifest["tables"]) - names:
        raise BadZipFile(f"it lacks {min(missing)}")
    if len(_files_in(archive)) != manifest["files"]:
        raise BadZipFile(f"it should hold {manifest['files']} stored files")
    return manifest


def _verify(archive: ZipFile) -> None:
    """A checksum fails only at a file's end, so damage may first show as any other error."""
    try:
        if name := archive.testzip():
            raise BadZipFile(f"{name} fails its checksum")
    except (RuntimeError, OSError) as error:  # a password, or a method that Python lacks
        raise BadZipFile(error) from None


def _files_in(archive: ZipFile) -> list[str]:
    entries = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    return [name.removeprefix("files/") for name in entries if name.startswith("files/")]


def _require_empty() -> None:
    present = connection.introspection.table_names()
    if any(m._meta.db_table in present and m.objects.exists() for m in (User, Project)):
        raise InputError(
            "This installation has people or projects already, and a restore never overwrites. "
            "Point SCENEMARK_HOME, or DATABASE_URL, at an empty one."
        )


def _migrate_to(wanted: list[Migration]) -> None:
    """A server that has run here has made today's tables, so this may have to go backwards."""
    executor = MigrationExecutor(connection)
    graph, applied = executor.loader.graph, executor.loader.applied_migrations
    order = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    too_new = [key for key in reversed(order) if key in applied and key not in wanted]
    missing = [key for key in order if key in wanted and key not in applied]
    if not applied:
        return _create_tables(executor, missing)
    for keys, backwards in ((too_new, True), (missing, False)):
        if keys:
            executor = MigrationExecutor(connection)
            plan: Any = [(executor.loader.graph.nodes[key], backwards) for key in keys]
            executor.migrate(keys, plan)


def _create_tables(executor: MigrationExecutor, migrations: list[Migration]) -> None:
    """As these migrations would leave an empty database, in a tenth of the time."""
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for table in tables_at(migrations).values():
            if not table._meta.auto_created:
                editor.create_model(table)
        record = executor.recorder.Migration
        record.objects.bulk_create(record(app=app, name=name) for app, name in migrations)


def _load(archive: ZipFile, manifest: Manifest, migrations: list[Migration]) -> None:
    tables = tables_at(migrations)
    stored: list[str] = []
    try:
        with loading(tables.values()):
            for name, facts in manifest["tables"].items():
                if name not in tables or set(facts["columns"]) != set(columns_of(tables[name])):
                    raise BadZipFile(f"the table {name} does not fit its migrations")
                with open_to_read(archive, f"tables/{name}.jsonl") as lines:
                    if load_rows(tables[name], facts["columns"], lines) != facts["rows"]:
                        raise BadZipFile(f"the table {name} should have {facts['rows']} rows")
            for name in _files_in(archive):
                _store(archive, name, stored)
    except BaseException:
        for name in stored:
            default_storage.delete(name)
        raise


def _skip_issued_ids() -> None:
    """Pages and scripts may still hold ids that were issued after the backup was made.

    The time in milliseconds runs ahead of the ids of any earlier restore, and stays below 2**45.
    The random gap serves if the clock is wrong. Call it after migrating, which can reset counters.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        for model in Assignment, LinkAssignment, PilotSentence, Correction, Flag, Job:
            highest = model.objects.aggregate(highest=Max("pk"))["highest"] or 0
            last = max(int(time.time() * 1000), highest + ID_GAP + secrets.randbelow(ID_GAP))
            table = model._meta.db_table
            if connection.vendor == "postgresql":
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
            else:
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


def _store(archive: ZipFile, name: str, stored: list[str]) -> None:
    """A file that is there already stays, if it is the same: the bucket may be the old one."""
    try:
        validate_file_name(name, allow_relative_path=True)
    except SuspiciousFileOperation:
        raise BadZipFile(f"{name} leads out of the data folder") from None
    with archive.open(f"files/{name}") as source:
        if not default_storage.exists(name):
            stored.append(name)
            default_storage.save(name, File(source))
            return
        with default_storage.open(name) as present:
            if _digest(present) != _digest(source):
                raise InputError(f"Another file is stored as {name} already. Use empty storage.")


def _digest(file: Any) -> bytes:
    return hashlib.file_digest(file, "sha256").digest()
