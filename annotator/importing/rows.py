"""Write and remove many rows in transactions too short for an annotator to notice."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, models, transaction

CHUNK = 500

T = TypeVar("T")


def chunks(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, CHUNK)):
        yield chunk


def insert(objects: Sequence[models.Model]) -> None:
    """Insert rows of text, numbers and JSON. They get no ids back.

    `bulk_create` builds its SQL value by value while it holds the write lock, which takes
    several times as long as the writing.
    """
    if not objects:
        return
    meta, quote = objects[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES ({marks})"
    values = attrgetter(*(field.attname for field in fields))
    json_fields = [(i, f) for i, f in enumerate(fields) if isinstance(f, models.JSONField)]
    for chunk in chunks(objects):
        rows = [list(values(instance)) for instance in chunk]
        for row in rows:
            for index, field in json_fields:
                if row[index] is not None:
                    row[index] = field.get_db_prep_save(row[index], connection)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(statement, rows)


def delete(rows: models.QuerySet[Any]) -> None:
    while ids := list(rows.values_list("pk", flat=True)[:CHUNK]):
        rows.model.objects.filter(pk__in=ids).only("pk").delete()
