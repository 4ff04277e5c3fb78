"""Write the order of the chosen lane. The other lanes stay in random order.

The lowest rank goes first: sentences sent back, then the model's shortlist, the others that it has
ranked, those spread before there was a model, and last those that nothing has ranked.
"""

import random
from collections.abc import Iterable
from itertools import islice, product

from django.db.models import Q

from annotator.core.rows import set_each
from annotator.corpus.initial_stage import project_screen
from annotator.corpus.models import Lane, Origin, Sentence, Stage
from annotator.corpus.priorities import film_access
from annotator.projects.models import Project
from extraction.selection.spreading import spread

SHORTLISTED, PRIORITISED, SPREAD, UNRANKED = -3, -2, -1, 0
WAITING = (Stage.ANNOTATE, Stage.FILTER)
RANKABLE = Q(stage__in=WAITING, lane=Lane.CHOSEN, round=1)

SPREAD_HEAD = 500


def rank_of(priority: float) -> float:
    return PRIORITISED + 1 / (1.001 + priority)


def set_ranks(ranks: Iterable[tuple[int, float]]) -> None:
    """Write ranks, except on sentences that have left the chosen lane or been sent back."""
    set_each(Sentence, "rank", ranks, where=f'lane = {Lane.CHOSEN.value} AND "round" = 1')


def spread_queue(project: Project) -> None:
    """Spread the head of the queue over types and films. Its cost does not grow with the queue."""
    for stage, pool in product(WAITING, film_access(project).pools):
        fresh = Sentence.objects.live(project).filter(RANKABLE, stage=stage, taken=0, pool=pool)
        columns = fresh.order_by("rank").values_list("pk", "film", "matches", "origin", "text")
        before = list(columns.filter(rank__gte=SPREAD, rank__lt=UNRANKED)[:SPREAD_HEAD])
        rows = before + list(columns.filter(rank__gte=UNRANKED)[: 4 * SPREAD_HEAD])
        random.shuffle(rows)
        unscreened = any(origin == Origin.DIRECT for *_, origin, _ in rows)
        screen = project_screen(project) if unscreened else None
        films_and_types = [
            (film, {m.type for m in screen.matches(text)})
            if screen and origin == Origin.DIRECT
            else (film, {match[0] for match in matches or ()})
            for _, film, matches, origin, text in rows
        ]
        # Each row drawn gets a new rank, or the next draw would find the same ones first.
        ranks = {pk: random.random() for pk, *_ in rows}
        for place, position in enumerate(islice(spread(films_and_types), SPREAD_HEAD)):
            ranks[rows[position][0]] = SPREAD + place / SPREAD_HEAD
        set_ranks(ranks.items())
