"""Tables as lines of JSON, in a form that is the same on SQLite and PostgreSQL."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from annotator.core.database_version import Migration, unknown_migrations
from annotator.core.rows import direct_connection, streamed
from extraction.errors import InputError

Table = type[models.Model]

CHUNK = 500


def refuse_newer(migrations: Iterable[Migration], loader: MigrationLoader, what: str) -> None:
    if unknown := unknown_migrations(migrations, loader):
        raise InputError(
            f"{what} comes from a newer Scenemark, or from another program: it has the migration "
            f"{'.'.join(unknown[0])}. Upgrade Scenemark to open it."
        )


def tables_at(migrations: Iterable[Migration]) -> dict[str, Table]:
    """The models as they were after these migrations, whatever today's code says."""
    loader = MigrationLoader(None)
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    found = state.apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in found if m._meta.managed and not m._meta.proxy}


def columns_of(table: Table) -> dict[str, "models.Field[Any, Any]"]:
    return {str(field.column): field for field in table._meta.local_concrete_fields}


def dump_rows(table: Table) -> Iterator[bytes]:
    """JSON columns go as text: that is faster, and keeps JSON's null apart from SQL's."""
    selected = [
        Cast(field.attname, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in columns_of(table).values()
    ]
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    for row in streamed(table._base_manager.order_by("pk").values_list(*selected)):
        yield f"{encode(row)}\n".encode()


def load_rows(table: Table, columns: list[str], lines: Iterator[bytes]) -> int:
    """Plain SQL, since saving a model would stamp today's date on its rows."""
    fields, quote = columns_of(table), connection.ops.quote_name
    names, marks = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {quote(table._meta.db_table)} ({names}) VALUES ({marks})"
    readers = [(at, read) for at, name in enumerate(columns) if (read := _reader(fields[name]))]
    count = 0
    with connection.cursor() as cursor:
        while rows := json.loads(b"[%s]" % b",".join(islice(lines, CHUNK))):
            for at, read in readers:
                for row in rows:
                    row[at] = None if row[at] is None else read(row[at])
            cursor.executemany(statement, rows)
            count += len(rows)
    return count


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    if isinstance(field, models.BinaryField):
        return b64decode
    if isinstance(field, models.DateField | models.UUIDField | models.DurationField):
        database = direct_connection()
        return lambda text: field.get_db_prep_save(field.to_python(text), database)
    return None
