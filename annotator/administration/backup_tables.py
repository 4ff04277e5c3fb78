"""Tables as lines of JSON, in a form that is the same on SQLite and PostgreSQL."""

from base64 import b64decode
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from typing import IO, Any

import msgspec
from django.core.management.color import no_style
from django.db import OperationalError, connection, models, transaction
from django.db.migrations.loader import MigrationLoader

from annotator.core.database_version import Migration, unknown_migrations
from annotator.core.rows import direct_connection, insert_flat
from extraction.errors import InputError

Table = type[models.Model]

DUMPED_ROWS = 200
LOADED_BYTES = 2**18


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


def dump_rows(table: Table) -> Iterator[tuple[int, bytes]]:
    """Batches of lines, each with its number of rows. Call it inside a transaction."""
    quote, meta, encoder = connection.ops.quote_name, table._meta, msgspec.json.Encoder()
    values = ", ".join(_selected(quote(name), field) for name, field in columns_of(table).items())
    with connection.chunked_cursor() as cursor:
        order = quote(str(meta.pk.column))
        cursor.execute(f"SELECT {values} FROM {quote(meta.db_table)} ORDER BY {order}")
        while rows := cursor.fetchmany(DUMPED_ROWS):
            yield len(rows), encoder.encode_lines(rows)


def _selected(column: str, field: "models.Field[Any, Any]") -> str:
    """JSON columns go as text: that is faster, and keeps JSON's null apart from SQL's."""
    if connection.vendor == "postgresql":
        return f"{column}::text" if isinstance(field, models.JSONField) else column
    is_time = isinstance(field, models.DateTimeField)
    return f"replace({column}, ' ', 'T') || 'Z'" if is_time else column


def load_rows(table: Table, columns: list[str], source: IO[bytes]) -> int:
    """Plain SQL, since saving a model would stamp today's date on its rows."""
    fields = [columns_of(table)[name] for name in columns]
    readers = [(at, read) for at, field in enumerate(fields) if (read := _reader(field))]
    decoder = msgspec.json.Decoder(tuple[*[Any] * len(columns)])  # type: ignore[misc]
    write = _copy if connection.vendor == "postgresql" else insert_flat
    count = 0
    for lines in _whole_lines(source):
        rows = decoder.decode_lines(lines)
        values = list(chain.from_iterable(rows))
        for at, read in readers:
            column = slice(at, None, len(columns))
            values[column] = [None if value is None else read(value) for value in values[column]]
        write(table, fields, values)
        count += len(rows)
    return count


def _whole_lines(source: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while block := source.read(LOADED_BYTES):
        lines, _, rest = (rest + block).rpartition(b"\n")
        yield lines
    yield rest


def _copy(table: Table, fields: Sequence["models.Field[Any, Any]"], values: list[Any]) -> None:
    quote, width = connection.ops.quote_name, len(fields)
    target = f"{quote(table._meta.db_table)} ({', '.join(quote(str(f.column)) for f in fields)})"
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {target} FROM STDIN") as copy,
    ):
        for start in range(0, len(values), width):
            copy.write_row(values[start : start + width])


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any] | None:
    database = direct_connection()

    def prepared(text: str) -> Any:
        return field.get_db_prep_save(field.to_python(text), database)

    def time_for_sqlite(text: str) -> Any:
        bare = text.removesuffix("Z").removesuffix("+00:00")
        return prepared(text) if bare == text else bare.replace("T", " ")

    if isinstance(field, models.BinaryField):
        return b64decode
    if isinstance(field, models.DateTimeField) and database.vendor == "sqlite":
        return time_for_sqlite
    return prepared if isinstance(field, models.DateField) else None


@contextmanager
def loading(tables: Collection[Table]) -> Iterator[None]:
    """One transaction, which empties these tables and ends by checking what was put into them."""
    names = [table._meta.db_table for table in tables]
    on_sqlite = connection.vendor == "sqlite"
    with (
        _without_log() if on_sqlite else nullcontext(),
        connection.constraint_checks_disabled(),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        for statement in connection.ops.sql_flush(no_style(), names):
            cursor.execute(statement)
        indexes = []
        if on_sqlite:  # an index is built far faster than it is kept up
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql > ''")
            indexes = cursor.fetchall()
        for name, _ in indexes:
            cursor.execute(f"DROP INDEX {connection.ops.quote_name(name)}")
        yield
        for _, statement in indexes:
            cursor.execute(statement)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
            cursor.execute(statement)
        connection.check_constraints()


@contextmanager
def _without_log() -> Iterator[None]:
    """The write-ahead log would take every new page first, where a rollback journal takes none."""
    with connection.cursor() as cursor:
        with suppress(OperationalError):  # another process has the database open
            cursor.execute("PRAGMA journal_mode = DELETE").fetchall()
        try:
            yield
        finally:
            cursor.execute("PRAGMA journal_mode = WAL").fetchall()
