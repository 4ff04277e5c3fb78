"""Figures for the Models page: how suggestions are used, and whether more labels still help."""

from collections.abc import Sequence
from typing import Any, TypedDict

from django.db.models import Avg, Case, Count, Exists, OuterRef, Q, QuerySet, Sum, When
from django.db.models.functions import Least

from annotator.corpus.models import Lane, Sentence, Stage
from annotator.labelling.answers import answers_in
from annotator.labelling.models import Assignment, Queue, SuggestionSource
from annotator.learning.scores import VersionScores
from annotator.projects.models import Project
from extraction.selection.curves import WORTHWHILE, gain_per_doubling

LONGEST_SECONDS = 300.0  # a longer answer was a break
SECONDS = Least("answer__seconds", LONGEST_SECONDS)


class Pace(TypedDict):
    answers: int
    seconds: float | None


class Acceptance(TypedDict):
    source: str
    version: int | None  # of the model, if one made the suggestions
    shown: int
    unchanged: int


class SuggestionUse(TypedDict):
    by_version: list[Acceptance]
    assisted: Pace
    unassisted: Pace
    same_sentences: bool


class Payoff(TypedDict):
    gain_per_doubling: float | None  # of argument classification F1
    stopped_paying: bool


def hours_worked(project: Project) -> float:
    return float(answers_in(project).aggregate(total=Sum(SECONDS))["total"] or 0) / 3600


def acceptance(project: Project) -> list[Acceptance]:
    """How often each source's suggestions are accepted."""
    return _acceptance(_shown(project))


def suggestion_use(project: Project) -> SuggestionUse:
    """How often suggestions are accepted, and the time that an answer takes with and without.

    Times are compared on the same sentences where two people label each, one of them unaided.
    """
    counts, answers = _shown(project), _answers(project)
    partner = Assignment.objects.filter(
        sentence=OuterRef("sentence"), round=OuterRef("round"), assisted=True, answer__isnull=False
    )
    unassisted = answers.filter(assisted=False)
    paired = _pace(unassisted.filter(Exists(partner)))
    shown = sum(row[2] for row in counts)
    return {
        "by_version": _acceptance(counts),
        "assisted": {
            "answers": shown,
            "seconds": sum(row[4] for row in counts) / shown if shown else None,
        },
        "unassisted": paired if paired["answers"] else _pace(unassisted),
        "same_sentences": bool(paired["answers"]),
    }


def _answers(project: Project) -> QuerySet[Assignment]:
    answers = answers_in(project).filter(queue=Queue.ANNOTATE).exclude(lane=Lane.HELD_OUT)
    # "Accepted unchanged" would tell what a first answer is, while the second is still to come.
    half_done = Sentence.objects.live(project).filter(stage=Stage.ANNOTATE, taken__in=(1, 2))
    return answers.exclude(sentence__in=half_done)


def _shown(project: Project) -> list[tuple[Any, ...]]:
    """For each source and version: the answers, those left unchanged, and their seconds."""
    rows = (
        _answers(project)
        .filter(assisted=True)
        .exclude(suggestion_source=SuggestionSource.PRECEDENT)  # it proposes no answer to accept
        .annotate(
            version=Case(When(suggestion_source=SuggestionSource.MODEL, then="model_version"))
        )
        .values_list("suggestion_source", "version")
        .annotate(
            shown=Count("*"),
            unchanged=Count("pk", filter=Q(answer__as_suggested=True)),
            seconds=Sum(SECONDS),
        )
    )
    return sorted(rows, key=lambda row: (row[1] or 0, row[0]))


def _acceptance(counts: list[tuple[Any, ...]]) -> list[Acceptance]:
    return [
        {"source": source, "version": version, "shown": shown, "unchanged": same}
        for source, version, shown, same, _ in counts
    ]


def payoff(versions: Sequence[VersionScores]) -> Payoff:
    """What the last doubling of the labels added to the score.

    Held-out scenes are easier than dev films, so the two kinds of score are never mixed.
    """
    alike = [v for v in versions if v["held_out_scenes"] == versions[-1]["held_out_scenes"]]
    gain = gain_per_doubling([(v["labels"], v["scores"]["argument_cls"]["f1"]) for v in alike])
    # A few held-out scenes are too noisy a ground for telling anyone to stop.
    stopped = gain is not None and gain < WORTHWHILE and not versions[-1]["held_out_scenes"]
    return {"gain_per_doubling": gain, "stopped_paying": stopped}


def _pace(answers: QuerySet[Assignment]) -> Pace:
    found: dict[str, Any] = answers.aggregate(answers=Count("*"), seconds=Avg(SECONDS))
    return {"answers": found["answers"], "seconds": found["seconds"]}
