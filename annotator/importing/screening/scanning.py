"""Walk a project's sentences in short reads, so that memory stays flat and no lock is held."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotator.corpus.models import Sentence

CHUNK = 1000


class Row(NamedTuple):
    id: int
    text: str
    matches: list[list[Any]] | None
    digest: int
    split: str
    visibility: int
    stage: str
    origin: str
    lane: int


def chunks(sentences: QuerySet[Sentence], after: int = 0) -> Iterator[list[Row]]:
    rows = sentences.order_by("pk").values_list(*Row._fields)
    while chunk := list(map(Row._make, rows.filter(pk__gt=after)[:CHUNK])):
        yield chunk
        if len(chunk) < CHUNK:
            return
        after = chunk[-1].id
