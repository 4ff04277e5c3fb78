"""The dev labels by which models and other sources of suggestions are compared."""

from collections.abc import Sequence

from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Split
from annotator.corpus.splits import crossing_labels
from annotator.labelling.accepted import Accepted
from annotator.labelling.models import Label
from annotator.projects.models import Project
from extraction.events import Sentence

ENOUGH_DEV_SENTENCES = 50
ENOUGH_DEV_EVENTS = 25


def dev_labels(project: Project, most: int) -> list[Sentence]:
    """Up to `most`, in a random order that never changes. Text that is also in test is left out."""
    held_out = Label.objects.live(project).exclude(sentence__split=Split.TRAIN)
    in_test = set(crossing_labels(held_out))
    rows = held_out.filter(sentence__split=Split.DEV).order_by("sentence__digest", "pk")
    accepted = Accepted(project, rows.filter(pk__in=rows.values("pk")[: most + len(in_test)]))
    dev = [
        s for chunk in accepted.chunks(Split.DEV) for pk, s in chunk.items() if pk not in in_test
    ]
    return sorted(dev, key=lambda sentence: text_digest(sentence.text))[:most]


def is_enough(dev: Sequence[Sentence]) -> bool:
    """Whether a choice may rest on these labels."""
    events = sum(len(sentence.events) for sentence in dev)
    return len(dev) >= ENOUGH_DEV_SENTENCES and events >= ENOUGH_DEV_EVENTS
