"""Queries whose SQL is built once. Building it takes the ORM ten times as long as running it.

This relies on the inside of Django's query compiler, so pyproject.toml allows one series of Django.
"""

from collections.abc import Callable, Hashable, Sequence
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet
from django.db.models import query as orm
from django.db.models.base import ModelState

Row = TypeVar("Row")

LARGEST_INTEGER = 2**63 - 1


class Placeholder(Expression):
    """Stands in the SQL's parameters for a value that is given later."""

    def __init__(self, index: int) -> None:
        super().__init__(Field())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class _Compiled(NamedTuple):
    sql: str
    parameters: Sequence[Any]
    converters: list[tuple[int, Callable[..., Any], Any]]  # column, function and its expression
    make_row: Callable[[list[Any]], Any]


class Prepared(Generic[Row]):
    """Decorates a function that returns a queryset; calling it then gives the rows.

    Positional arguments are values (numbers, text or times, never None) that the function may only
    use in comparisons. Keyword arguments may shape the query, and each set of them is built apart.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled = lru_cache(maxsize=2048)(self._compile)

    def __call__(self, *values: object, **shape: Hashable) -> list[Row]:
        query = self._compiled(len(values), **shape)
        if not query or any(isinstance(v, int) and abs(v) > LARGEST_INTEGER for v in values):
            return []
        connection = connections[DEFAULT_DB_ALIAS]
        adapt = connection.ops.adapt_datetimefield_value
        given: list[Any] = [
            adapt(value) if isinstance(value, datetime) else value for value in values
        ]
        filled = [given[p.index] if isinstance(p, Placeholder) else p for p in query.parameters]
        with connection.cursor() as cursor:
            cursor.execute(query.sql, filled)
            rows = list(map(list, cursor.fetchall()))
        for row in rows:
            for column, convert, expression in query.converters:
                row[column] = convert(row[column], expression, connection)
        return list(map(query.make_row, rows))

    def first(self, *values: object, **shape: Hashable) -> Row | None:
        return next(iter(self(*values, **shape)), None)

    def _compile(self, count: int, /, **shape: Hashable) -> _Compiled | None:
        queryset = self._build(*map(Placeholder, range(count)), **shape)
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            sql, parameters = compiler.as_sql()
        except EmptyResultSet:
            return None
        if compiler.has_extra_select:
            raise TypeError("A prepared query must select the columns that it is ordered by.")
        by_column = compiler.get_converters([column for column, _, _ in compiler.select])
        converters = [(i, f, column) for i, (each, column) in by_column.items() for f in each]
        return _Compiled(*_spell_out(sql, parameters), converters, _row_maker(queryset, compiler))


def _spell_out(sql: str, parameters: Sequence[Any]) -> tuple[str, list[Any]]:
    """Write constant words, such as states, into the SQL.

    SQLite plans a query afresh at every run if a parameter decides whether a partial index fits.
    """
    is_word = [isinstance(p, str) and p.isidentifier() for p in parameters]
    marks = tuple(f"'{p}'" if word else "%s" for p, word in zip(parameters, is_word, strict=True))
    others = [p for p, word in zip(parameters, is_word, strict=True) if not word]
    return sql.replace("%%", "%%%%") % marks, others


def _row_maker(queryset: Any, compiler: Any) -> Callable[[list[Any]], Any]:
    """What turns a row's values into the model, dict, tuple or value that the queryset gives."""
    query, kind = queryset.query, queryset._iterable_class
    if kind is orm.ModelIterable:
        return _model_maker(compiler)
    if kind is orm.ValuesIterable:
        keys = list(query.selected or [*query.values_select, *query.annotation_select])
        return lambda row: dict(zip(keys, row, strict=True))
    makers: dict[type, Any] = {
        orm.FlatValuesListIterable: itemgetter(0),
        orm.ValuesListIterable: tuple,
    }
    return makers[kind]  # type: ignore[no-any-return]


def _model_maker(compiler: Any) -> Callable[[list[Any]], Any]:
    make_instance = _instance_maker(compiler.klass_info, compiler.select)
    annotations = compiler.annotation_col_map.items()

    def make(row: list[Any]) -> Any:
        instance = make_instance(row)
        for name, column in annotations:
            setattr(instance, name, row[column])
        return instance

    return make


def _instance_maker(part: dict[str, Any], select: Any) -> Callable[[list[Any]], Any]:
    """Make one table's part of a row into its model, as `from_db` does but without `__init__`."""
    model, columns = part["model"], part["select_fields"]
    own = slice(columns[0], columns[-1] + 1)
    names = [column.target.attname for column, _, _ in select[own]]
    key = columns[names.index(model._meta.pk.attname)]
    joined = [(each, _instance_maker(each, select)) for each in part.get("related_klass_infos", ())]

    def make(row: list[Any]) -> Any:
        if row[key] is None:  # an outer join that found nothing
            return None
        instance, state = model.__new__(model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        instance.__dict__.update(zip(names, row[own], strict=True), _state=state)
        for link, make_related in joined:
            link["local_setter"](instance, related := make_related(row))
            if related is not None:
                link["remote_setter"](related, instance)
        return instance

    return make
