"""Queries whose SQL is built once. Building it takes the ORM ten times as long as running it.

This relies on the inside of Django's query compiler, so pyproject.toml allows one series of Django.
"""

from collections.abc import Callable, Hashable
from copy import copy
from datetime import datetime
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet

Row = TypeVar("Row")

LARGEST_INTEGER = 2**63 - 1


class Placeholder(Expression):
    """Stands in the SQL's parameters for a value that is given later."""

    def __init__(self, index: int) -> None:
        super().__init__(Field())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class Prepared(Generic[Row]):
    """Decorates a function that returns a queryset; calling it then gives the rows.

    Positional arguments are values (numbers, text or times, never None) that the function may only
    use in comparisons. Keyword arguments may shape the query, and each set of them is built apart.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build
        self._compiled = lru_cache(maxsize=2048)(self._compile)

    def __call__(self, *values: object, **shape: Hashable) -> list[Row]:
        queryset, compiler, sql, parameters = self._compiled(len(values), **shape)
        if not sql or any(isinstance(v, int) and abs(v) > LARGEST_INTEGER for v in values):
            return []
        connection = connections[DEFAULT_DB_ALIAS]
        adapt = connection.ops.adapt_datetimefield_value
        given = [adapt(value) if isinstance(value, datetime) else value for value in values]
        filled = [given[p.index] if isinstance(p, Placeholder) else p for p in parameters]
        # Django still runs the query and makes the rows; only the compiling is skipped.
        compiler, queryset = copy(compiler), queryset.all()
        compiler.connection, compiler.as_sql = connection, lambda: (sql, filled)
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)

    def first(self, *values: object, **shape: Hashable) -> Row | None:
        return next(iter(self(*values, **shape)), None)

    def _compile(self, count: int, /, **shape: Hashable) -> tuple[Any, ...]:
        queryset = self._build(*map(Placeholder, range(count)), **shape)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        try:
            return queryset, compiler, *compiler.as_sql()
        except EmptyResultSet:
            return queryset, compiler, "", ()
