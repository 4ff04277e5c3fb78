"""Try patterns on a project's sentences, a stretch at a time, so that each answer comes at once."""

import time
from collections.abc import Sequence
from typing import TypedDict

from django.db.models import QuerySet

from annotator.corpus.models import Sentence, Split, Stage
from annotator.importing.screening.scanning import Row, chunks
from annotator.projects.models import Project
from extraction.events import SpanJson
from extraction.screening.screen import Match, Screen

EXAMPLES = 30
STRETCH = 5000  # sentences
SECONDS = 0.2


class Example(TypedDict):
    id: int
    text: str
    film: str
    spans: list[SpanJson]
    new: bool


class Found(TypedDict):
    searched: int
    hits: int
    new: int  # hits that no stored template matches
    excepted: int  # sentences that only an exception keeps out
    sentences: list[Example]
    left_out: list[Example]
    next: int | None  # send it as `after` to search on


def training_sentences(project: Project) -> QuerySet[Sentence]:
    """Templates are written against training films, so that dev and test shape none."""
    live = Sentence.objects.live_by_id(project.pk).filter(split=Split.TRAIN)
    return live.exclude(stage=Stage.DUPLICATE)


def search(sentences: QuerySet[Sentence], screen: Screen, after: int) -> Found:
    hits, left_out = [], []
    searched, stopped_at = 0, None
    deadline = time.thread_time() + SECONDS
    for row in (row for rows in chunks(sentences, after) for row in rows):
        searched += 1
        if wide := screen.matches(row.text, exceptions=False):
            if matches := screen.matches(row.text):
                hits.append((row, matches))
            else:
                left_out.append((row, wide))
        if searched >= STRETCH or (searched % 20 == 0 and time.thread_time() > deadline):
            stopped_at = row.id
            break
    return {
        "searched": searched,
        "hits": len(hits),
        "new": sum(not row.matches for row, _ in hits),
        "excepted": len(left_out),
        "sentences": _examples(hits),
        "left_out": _examples(left_out),
        "next": stopped_at,
    }


def _examples(found: Sequence[tuple[Row, list[Match]]]) -> list[Example]:
    shown = [(row, matches) for row, matches in found if row.split == Split.TRAIN][:EXAMPLES]
    sentences = Sentence.objects.filter(pk__in=[row.id for row, _ in shown])
    films = dict(sentences.values_list("pk", "film__title"))
    return [
        {
            "id": row.id,
            "text": row.text,
            "film": films.get(row.id, ""),
            "spans": [{"start": match.start, "end": match.end} for match in matches],
            "new": not row.matches,
        }
        for row, matches in shown
    ]
