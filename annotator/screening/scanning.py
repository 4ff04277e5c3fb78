"""Walk a project's sentences in short reads, so that memory stays flat and no lock is held."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from annotator.corpus.models import Sentence
from annotator.projects.models import Project

CHUNK = 1000


class Row(NamedTuple):
    id: int
    text: str
    matches: list[list[Any]] | None
    digest: int
    split: str
    shelf: int
    stage: str
    origin: str
    lane: int


def sentences_of(project: Project) -> QuerySet[Sentence]:
    """On every shelf, and in a form that the database walks by id.

    Given a plain `project = ?`, it would take the queue's index and sort it all for each chunk.
    """
    return Sentence.objects.alias(owner=F("project") + 0).filter(owner=project.pk)


def chunks(sentences: QuerySet[Sentence], after: int = 0) -> Iterator[list[Row]]:
    rows = sentences.order_by("pk").values_list(*Row._fields)
    while chunk := list(map(Row._make, rows.filter(pk__gt=after)[:CHUNK])):
        yield chunk
        if len(chunk) < CHUNK:
            return
        after = chunk[-1].id
