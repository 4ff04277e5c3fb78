"""The templates' hints, which an annotator gets where no better source has read the sentence."""

import json
from functools import lru_cache
from typing import Any

from django.db.models import Func, Subquery, TextField
from django.db.models.functions import JSONArray

from annotator.corpus import models as corpus
from extraction.events import Event
from extraction.prediction.hints import template_hints
from extraction.screening.screen import Screen, Template


class _JsonList(Func):
    """Aggregates rows into the text of one JSON list."""

    function = "JSON_GROUP_ARRAY"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **more: Any) -> Any:
        return self.as_sql(compiler, connection, template="JSON_AGG(%(expressions)s)::text", **more)


def templates_as_text(project_id: int) -> Subquery:
    """The project's templates as a column of another query, so that hints cost no query."""
    rows = corpus.Template.objects.filter(project=project_id)
    return Subquery(rows.values(listed=_JsonList(JSONArray("id", "type", "pattern"))))


def hints_for(text: str, templates: str | None) -> tuple[Event, ...]:
    """`templates` is the column that `templates_as_text` gives."""
    return template_hints(text, _screen(templates or "[]").matches(text))


@lru_cache(maxsize=32)
def _screen(templates: str) -> Screen:
    return Screen(
        Template(name, pattern, pk) for pk, name, pattern in sorted(json.loads(templates))
    )
