"""Stored events keep the names that they were made with, and are read in today's names."""

from collections.abc import Iterable
from itertools import pairwise

from django.db import connection

from annotator.projects.models import Project, SchemaChange
from extraction.events import Event, EventJson, events_from_json
from extraction.schema import Schema


class Translator:
    """Brings events of any schema version up to date. Keep one for a batch: it queries once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._changes: list[SchemaChange] | None = None

    def events(self, stored: Iterable[EventJson], version: int) -> tuple[Event, ...]:
        return self.translate(events_from_json(stored), version)

    def translate(self, events: tuple[Event, ...], version: int) -> tuple[Event, ...]:
        if version >= self.project.schema_version:
            return events
        # Each step drops what its own schema lost, so a name that returns revives nothing.
        changes = self._since(version)
        schemas = [*(change.before for change in changes), self.project.schema]
        for change, (before, after) in zip(changes, pairwise(schemas), strict=True):
            events = after.adopt(
                events, change.types, change.roles, change.attributes, before=before
            )
        return events

    def schema_at(self, version: int) -> Schema:
        later = self._since(version) if version < self.project.schema_version else []
        return later[0].before if later else self.project.schema

    def _since(self, version: int) -> list[SchemaChange]:
        if self._changes is None:
            changes = self.project.schema_changes.filter(version__lte=self.project.schema_version)
            self._changes = list(changes.order_by("version"))
        return [change for change in self._changes if change.version > version]


def hold_schema(project: Project) -> None:
    """Bring `project` up to date, and keep its schema from changing until the transaction ends.

    A schema change takes `select_for_update()` on the project. Holders do not block each other.
    """
    lock = " FOR KEY SHARE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT schema_version FROM projects_project WHERE id = %s{lock}", [project.pk]
        )
        if cursor.fetchone()[0] != project.schema_version:
            project.refresh_from_db()
