"""`Prepared` replaces parts of Django's query compiler, so it is compared with the plain ORM."""

import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import django
import pytest
from django.db import connection, transaction
from django.db.models import Count, Exists, F, Model, OuterRef, Q
from django.db.models.sql.compiler import SQLCompiler
from django.test.utils import CaptureQueriesContext

from annotator.core.prepared import Prepared
from annotator.projects.models import LogEntry, Member

NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)
ACTIONS = ["plain", "100% %s", "it's \\ 李😀"]
entries = LogEntry.objects.order_by("pk")

QUERIES = {
    "models": lambda n, text, at: entries.filter(pk__gte=n, action=text),
    "values used twice": lambda n, text, at: entries.filter(Q(pk=n) | Q(pk__gt=n, at__lte=at)),
    "constants between": lambda n, text, at: entries.filter(action__in=[text, "plain"], at__gt=at),
    "tuples": lambda n, text, at: entries.filter(at=at).values_list("pk", "details", "at"),
    "dicts": lambda n, text, at: entries.exclude(action=text).values("project__slug", "details"),
    "flat and sliced": lambda n, text, at: entries.filter(pk__gt=n).values_list("pk", flat=True)[
        :2
    ],
    "grouped": lambda n, text, at: (
        entries.filter(pk__gt=n).order_by("action").values("action").annotate(count=Count("*"))
    ),
    "subquery": lambda n, text, at: entries.filter(
        Exists(entries.filter(pk__lt=OuterRef("pk"), action=text))
    ),
    "annotated": lambda n, text, at: entries.filter(pk=n).annotate(late=Q(at__gt=at)),
    "all columns": lambda n, text, at: entries.filter(action=text).values(),
    "percent sign": lambda n, text, at: (
        entries.filter(pk__gte=n).alias(odd=F("pk") % 2).filter(odd=1)
    ),
    "constant words and text": lambda n, text, at: entries.filter(
        action__in=ACTIONS, pk__gt=n
    ).exclude(action__startswith="x"),
    "never any": lambda n, text, at: entries.filter(pk__in=[], action=text),
}


@pytest.fixture
def first(project):
    """The id of the first of nine entries."""
    LogEntry.objects.all().delete()
    for n in range(9):
        entry = project.log.create(action=ACTIONS[n % 3], details={"n": [n, None]})
        entries.filter(pk=entry.pk).update(at=NOON + timedelta(hours=n))
    return entries.first().pk


def contents(row):
    if not isinstance(row, Model):
        return row
    joined = {name: contents(each) for name, each in row._state.fields_cache.items()}
    return {**vars(row), "_state": (row._state.db, row._state.adding, joined)}


@pytest.mark.parametrize("name", QUERIES)
def test_it_gives_the_rows_that_the_orm_does(first, name):
    prepared, found = Prepared(QUERIES[name]), []
    for n, text in enumerate(ACTIONS):
        at = (NOON + timedelta(hours=3 * n)).astimezone(timezone(timedelta(hours=n)))
        found += (rows := prepared(first + n, text, at))
        assert [*map(contents, rows)] == [*map(contents, QUERIES[name](first + n, text, at))]
    assert bool(found) == (name != "never any")


def test_it_compiles_once_for_each_shape_and_reads_afresh(first, monkeypatch):
    compiled, as_sql = [], SQLCompiler.as_sql
    monkeypatch.setattr(SQLCompiler, "as_sql", lambda *a: compiled.append(1) or as_sql(*a))
    after = Prepared(lambda n, *, order: entries.filter(pk__gt=n).order_by(order))
    found = [
        after.first(first + n, order=order).pk - first for order in ("pk", "-pk") for n in (0, 4)
    ]
    assert (found, len(compiled)) == ([1, 5, 8, 8], 2)

    after.first(first, order="pk").action = "changed in memory"
    assert after.first(first, order="pk").action == ACTIONS[1]
    entries.update(action="changed")
    assert after.first(first, order="pk").action == "changed"
    assert after.first(first + 8, order="pk") is None


def test_related_rows_and_locks_come_in_the_same_query(ann):
    members = Member.objects.select_related("project").select_for_update(of=["self"])
    locked = Prepared(lambda user: members.filter(user=user))
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        assert locked.first(ann.user.pk).project.schema.event_types
    [query] = queries
    assert ("FOR UPDATE" in query["sql"]) == (connection.vendor == "postgresql")


def test_joined_rows_are_those_of_the_orm_and_may_be_missing(first, ann):
    entries.filter(pk=first).update(user=ann.user)
    entries.filter(pk=first + 1).update(project=None)

    def joined(n):
        return entries.filter(pk__gte=n).select_related("user", "project__precedence")

    assert [*map(contents, Prepared(joined)(first))] == [*map(contents, joined(first))]


@pytest.mark.parametrize("number", [2**63, 10**30, -(2**63) - 1])
def test_a_number_that_no_column_holds_finds_nothing(first, number):
    assert Prepared(lambda n: entries.filter(pk=n))(number) == []


def test_threads_share_the_sql_but_not_values_or_connections(transactional_db, first):
    one = Prepared(lambda n: entries.filter(pk=n).values_list("pk", flat=True))
    assert one(first) == [first]

    def ask(pk):
        try:
            return {one.first(pk) for _ in range(100)}
        finally:
            connection.close()

    ids = range(first, first + 4)
    assert list(ThreadPoolExecutor(4).map(ask, ids)) == [{pk} for pk in ids]


def test_only_the_series_of_django_that_these_tests_ran_on_can_be_installed(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]
    major, minor = django.VERSION[:2]
    pins = [line for line in project["dependencies"] if re.match(r"django\W", line)]
    assert pins == [f"django>={major}.{minor},<{major}.{minor + 1}"]
