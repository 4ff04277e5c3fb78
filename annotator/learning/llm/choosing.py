"""Which sentences the LLM is to read. Whatever is chosen here is sent, so none is held out."""

from itertools import islice

from django.db.models import Exists, OuterRef, QuerySet

from annotator.corpus.models import Sentence, Split, Stage
from annotator.corpus.priorities import film_access
from annotator.corpus.splits import held_out_texts
from annotator.labelling.models import Label, Suggestion, SuggestionSource
from annotator.labelling.suggestions import outranking
from annotator.learning.models import LlmAnswer
from annotator.learning.planning import HEADS
from annotator.projects.models import Project

SOURCE = SuggestionSource.LLM
AHEAD = 100  # sentences at the head of the queue
MOST_TAUGHT = 2000  # sentences that are read in order to teach
# Where those come from. Some have no template's match, so that a model meets ordinary text too.
TAUGHT_FROM = {Stage.ANNOTATE: 4, Stage.FILTER: 4, Stage.UNMATCHED: 2}


def is_worth_asking(project: Project) -> bool:
    """Not if dev has shown that the templates do better, since they cost nothing."""
    return SuggestionSource.TEMPLATE not in outranking(project, SOURCE)


def head_of_queue(project: Project, count: int) -> list[Sentence]:
    """About `count` sentences that come next, except those that a better source has covered.

    The parts of the queue are mixed as they are due, so that any prefix is the right one to read.
    """
    placed = []
    for (stage, lane), share in HEADS.items():
        part = _training(project).filter(stage=stage, lane=lane)
        due = [
            sentence
            for taken in (1, 0)
            for sentence in _first(
                project, part.filter(taken=taken).order_by("rank"), round(share * count)
            )
        ]
        placed += [(place / share, each.pk, each) for place, each in enumerate(due)]
    head = [sentence for *_, sentence in sorted(placed)]
    better = Suggestion.objects.filter(
        pk__in=[each.pk for each in head], source__in=outranking(project, SOURCE)
    )
    covered = set(better.values_list("pk", flat=True))
    held_out = held_out_texts(project, (each.text for each in head))
    return [each for each in head if each.pk not in covered and each.text not in held_out]


def to_teach_from(project: Project, count: int) -> list[str]:
    """Up to `count` training texts that it has never read, in the queue's order."""
    read = LlmAnswer.objects.filter(project=project.pk, digest=OuterRef("digest"))
    placed = []
    for stage, share in TAUGHT_FROM.items():
        rows = _training(project).filter(~Exists(read), stage=stage, taken=0)
        due = _first(project, rows.order_by("lane", "rank"), 5 * AHEAD)
        placed += [(place / share, each.text) for place, each in enumerate(due)]
    held_out = held_out_texts(project, (text for _, text in placed))
    return [text for _, text in sorted(placed) if text not in held_out][:count]


def _first(project: Project, rows: QuerySet[Sentence], count: int) -> list[Sentence]:
    """Films that go first are read first, and paused ones not at all."""
    pools = film_access(project).pools
    return list(islice((each for pool in pools for each in rows.filter(pool=pool)[:count]), count))


def _training(project: Project) -> QuerySet[Sentence]:
    unlabelled = ~Exists(Label.objects.filter(sentence=OuterRef("pk")))
    rows = Sentence.objects.live(project).filter(unlabelled, split=Split.TRAIN)
    return rows.only("text", "digest")
