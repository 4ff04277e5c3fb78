"""Bring sentences in line with today's templates, moving only those that nobody has touched."""

import random
from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.core.rows import set_each
from annotator.corpus.models import Lane, Origin, Sentence, Stage
from annotator.corpus.placing import lane_for, screening_outcome, stored_matches
from annotator.importing.screening.scanning import Row
from annotator.labelling.models import Assignment, Label
from annotator.projects.models import Project
from extraction.screening.screen import Match

_WAITING = (Stage.UNMATCHED, Stage.FILTER, Stage.ANNOTATE)
_BY_SCREENING = (Origin.NONE, Origin.TEMPLATE, Origin.SAMPLE)


def rescreen(project: Project, rows: Sequence[Row], found: Sequence[list[Match]]) -> int:
    """Store each row's new matches. Returns how many sentences changed their place."""
    changed = []
    moves = defaultdict(list)
    for row, matches in zip(rows, found, strict=True):
        if (stored := stored_matches(matches)) != row.matches:
            changed.append((row.id, stored))
        if row.stage in _WAITING and row.origin in _BY_SCREENING:
            stage, origin = screening_outcome(project, row.digest, matched=bool(matches))
            if origin != row.origin:
                moves[stage, origin, lane_for(row.split, origin, row.digest)].append(row.id)
    set_each(Sentence, "matches", changed)
    return sum(_move(ids, *place) for place, ids in moves.items())


@transaction.atomic
def _move(ids: list[int], stage: Stage, origin: Origin, lane: Lane) -> int:
    locked = _untouched(ids).order_by("pk").select_for_update(no_key=True)
    free = list(locked.values_list("pk", flat=True))
    # A rank that a model gave must not follow a sentence into a lane in random order.
    set_each(Sentence, "rank", [(pk, random.random()) for pk in free])
    return Sentence.objects.filter(pk__in=free).update(stage=stage, origin=origin, lane=lane)


def _untouched(ids: list[int]) -> QuerySet[Sentence]:
    """An ended lease counts as a touch: it may hold a draft, or a submit may be on its way."""
    return Sentence.objects.filter(
        ~Exists(Assignment.objects.filter(sentence=OuterRef("pk"))),
        ~Exists(Label.objects.filter(sentence=OuterRef("pk"))),
        pk__in=ids,
        stage__in=_WAITING,
        origin__in=_BY_SCREENING,
        round=1,
        taken=0,
    )
