"""The dev labels by which models and other sources of suggestions are compared."""

from collections.abc import Sequence

from annotator.core.rows import among
from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Sentence as Row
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
    labelled = Row.objects.held_out(project).filter(split=Split.DEV, label__isnull=False)
    rows, ids, start = labelled.order_by("digest", "pk").values_list("pk", "digest"), list[int](), 0
    while len(ids) < most and (chunk := list(rows[start : (start := start + most)])):
        twins = Row.objects.filter(digest__in=among(digest for _, digest in chunk))
        held_out = twins.live_by_id(project.pk).exclude(split=Split.TRAIN)
        in_test = set(crossing_labels(Label.objects.filter(pk__in=held_out.values("pk"))))
        ids += (pk for pk, _ in chunk if pk not in in_test)
    dev = Accepted(project, Label.objects.filter(pk__in=among(ids[:most]))).sentences(Split.DEV)
    return sorted(dev, key=lambda sentence: text_digest(sentence.text))


def is_enough(dev: Sequence[Sentence]) -> bool:
    """Whether a choice may rest on these labels."""
    events = sum(len(sentence.events) for sentence in dev)
    return len(dev) >= ENOUGH_DEV_SENTENCES and events >= ENOUGH_DEV_EVENTS
