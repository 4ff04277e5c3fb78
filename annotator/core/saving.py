"""Save one row with SQL that is built once, for the requests that annotators wait on.

`Model.save` spends several times as long building its statement as running it. These functions
take plain values only, not expressions such as `F`, and send no signals.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection
from django.db.models import Field, Model

from annotator.core.rows import direct_connection, insert_statement, update_statement

M = TypeVar("M", bound=Model)


def create(row: M) -> M:
    """Insert an unsaved row, and give it its id."""
    statement, fields = _insert(type(row))
    with direct_connection().cursor() as cursor:
        cursor.execute(statement, _values(row, fields, adding=True))
        [(row.pk,)] = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(row: Model, *names: str) -> None:
    """Store these fields of a row that the caller has locked."""
    statement, fields = update_statement(type(row), *names)
    with direct_connection().cursor() as cursor:
        cursor.execute(statement, [*_values(row, fields, adding=False), row.pk])
        if not cursor.rowcount:
            raise DatabaseError(f"{row!r} is no longer stored.")


def _values(row: Model, fields: Sequence["Field[Any, Any]"], *, adding: bool) -> list[Any]:
    database = direct_connection()
    return [field.get_db_prep_save(field.pre_save(row, adding), database) for field in fields]


@cache
def _insert(model: type[Model]) -> tuple[str, list["Field[Any, Any]"]]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    key = connection.ops.quote_name(str(meta.pk.column))
    return f"{insert_statement(model, fields)} RETURNING {key}", fields
