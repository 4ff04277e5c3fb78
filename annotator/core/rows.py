"""Read, write and remove many rows in transactions too short for an annotator to notice."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from itertools import chain, islice
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast

CHUNK = 500
ROWS_A_STATEMENT = 25
IDLE_CHUNK, BUSY_CHUNK = 5000, 100  # rows in a transaction, without and with people writing
_ADAPTED = (models.JSONField, models.DateField)  # the drivers take other values as they are

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def streamed(queryset: "models.QuerySet[Any, T]") -> Iterator[T]:
    """A query's rows, a few in memory at a time. Read them to the end before writing anything.

    Use it in place of `iterator()`: behind PgBouncer, a cursor lasts only for its transaction.
    """
    needs_one = connection.vendor == "postgresql" and not connection.in_atomic_block
    with transaction.atomic() if needs_one else nullcontext():
        yield from queryset.iterator(CHUNK)


def paced(items: Iterable[T]) -> Iterator[list[T]]:
    """Chunks to write in one transaction each: small while people wait for SQLite's one writer.

    Otherwise large, since each commit writes every index page that it touched once more.
    """
    remaining = iter(items)
    while chunk := list(islice(remaining, BUSY_CHUNK if _people_are_waiting() else IDLE_CHUNK)):
        yield chunk


def _people_are_waiting() -> bool:
    write_lock = getattr(connection, "write_lock", None)
    return write_lock is not None and (write_lock.in_web_process or write_lock.people_are_writing())


def direct_connection() -> BaseDatabaseWrapper:
    """The connection itself, for loops in which the `connection` proxy would be the main cost."""
    return connections[DEFAULT_DB_ALIAS]


def among(numbers: Iterable[int]) -> RawSQL:
    """Integers for an `__in` lookup, skipping Django's slow check of each value in a list."""
    return RawSQL(",".join(f"{number:d}" for number in numbers) or "NULL", ())


def json_text(name: str) -> Cast:
    """A JSON column as text, for msgspec to decode in a third of the time that Django takes."""
    return Cast(name, models.TextField())


def draft(model: type[M], **values: object) -> M:
    """An unsaved `model(**values)`, made ten times as fast. Defaults must be constants."""
    row = model.__new__(model)
    row.__dict__ = {**_defaults(model), **values, "_state": ModelState()}
    return row


@cache
def _defaults(model: type[models.Model]) -> dict[str, Any]:
    return model().__dict__


def insert(objects: Sequence[models.Model]) -> None:
    """Insert rows of text, numbers, times and JSON. They get no ids back."""
    if objects:
        meta = objects[0]._meta
        names = [field.attname for field in meta.concrete_fields if field is not meta.auto_field]
        insert_values(type(objects[0]), names, map(attrgetter(*names), objects))


def insert_values(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert rows with a prepared statement.

    `bulk_create` spends several times as long building SQL as writing, and holds the write lock.
    """
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    database = direct_connection()
    adapted = [(i, f) for i, f in enumerate(fields) if isinstance(f, _ADAPTED)]
    for chunk in paced(map(list, rows)):
        for index, field in adapted:
            for row in chunk:
                if row[index] is not None:
                    row[index] = field.get_db_prep_save(row[index], database)
        with transaction.atomic(savepoint=False):
            insert_flat(model, fields, list(chain.from_iterable(chunk)))


def insert_flat(
    model: type[models.Model], fields: Sequence["models.Field[Any, Any]"], values: list[Any]
) -> None:
    """Insert rows that are given end to end, with values as the driver takes them.

    A statement holds many rows, since on SQLite each one also updates the table's counter of ids.
    """
    first, marks = insert_statement(model, fields), f", ({', '.join(['%s'] * len(fields))})"
    step = ROWS_A_STATEMENT * len(fields)
    with connection.cursor() as cursor:
        if whole := [values[at : at + step] for at in range(0, len(values) - step + 1, step)]:
            cursor.executemany(first + marks * (ROWS_A_STATEMENT - 1), whole)
        if rest := list(chunks(values[len(whole) * step :], len(fields))):
            cursor.executemany(first, rest)


def insert_statement(model: type[models.Model], fields: Sequence["models.Field[Any, Any]"]) -> str:
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"


@cache
def update_statement(
    model: type[models.Model], *names: str
) -> tuple[str, list["models.Field[Any, Any]"]]:
    """The SQL that sets these fields of the row whose id comes last, and the fields."""
    meta, quote = model._meta, connection.ops.quote_name
    by_name = {field.name: field for field in meta.concrete_fields}
    fields = [by_name[name] for name in names]
    changes = ", ".join(f"{quote(str(field.column))} = %s" for field in fields)
    where = f"{quote(str(meta.pk.column))} = %s"
    return f"UPDATE {quote(meta.db_table)} SET {changes} WHERE {where}", fields


def set_each(
    model: type[models.Model], name: str, values: Iterable[tuple[int, Any]], where: str = "TRUE"
) -> None:
    """Give each row, by id, its own value. `bulk_update` builds a slow CASE under the write lock.

    Rows are locked in the order of their ids, so that no two writers can deadlock.
    """
    statement, [field] = update_statement(model, name)
    database = direct_connection()
    for chunk in chunks(sorted(values, key=itemgetter(0))):
        prepared = [(field.get_db_prep_save(value, database), pk) for pk, value in chunk]
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            cursor.executemany(f"{statement} AND {where}", prepared)


def delete(rows: models.QuerySet[Any]) -> None:
    while ids := list(rows.values_list("pk", flat=True)[:CHUNK]):
        rows.model.objects.filter(pk__in=ids).only("pk").delete()
