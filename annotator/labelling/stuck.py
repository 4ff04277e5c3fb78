"""Sentences that too few people are left to finish."""

from collections import Counter

from django.db.models import QuerySet

from annotator.corpus.models import SETTLED, Sentence, Visibility
from annotator.labelling.models import Assignment, Exclusion, Queue, Seen, Sighting, State
from annotator.labelling.offers import Eligibility
from annotator.projects.access import active_members
from annotator.projects.models import Project


def stuck_sentences(project: Project) -> list[int]:
    """Only sentences that someone has touched are looked at, so the cost follows the work done."""
    members = list(active_members().filter(project=project).select_related("project"))

    def short_of(people: int, candidates: set[int], queue: Queue, taken: int = 0) -> set[int]:
        eligible: Counter[int] = Counter()
        for member in members:
            if candidates:
                eligible.update(
                    _ids(Eligibility.of(member).may_take(queue, taken, among=candidates))
                )
                candidates = {pk for pk in candidates if eligible[pk] < people}
        return candidates

    live = Sentence.objects.live(project)
    leased = Assignment.objects.filter(project=project, state=State.LEASED).values("sentence")
    started = live.filter(stage=Queue.ANNOTATE, taken=1).exclude(pk__in=leased)
    return sorted(
        short_of(1, _skipped(project, Queue.FILTER), Queue.FILTER)
        | short_of(
            project.annotations_per_sentence,
            _skipped(project, Queue.ANNOTATE) | _seen(project),
            Queue.ANNOTATE,
        )
        | short_of(1, _ids(started), Queue.ANNOTATE, taken=1)
        | short_of(1, _ids(live.filter(stage=Queue.ADJUDICATE, taken=0)), Queue.ADJUDICATE)
    )


def _skipped(project: Project, queue: Queue) -> set[int]:
    skipped = Exclusion.objects.filter(queue=queue).values("sentence")
    return _ids(_untaken(project, queue).filter(pk__in=skipped))


def _seen(project: Project) -> set[int]:
    """Untaken sentences whose answers someone has seen, or may have seen in a download."""
    untaken = _untaken(project, Queue.ANNOTATE)
    texts = Sighting.objects.filter(member__project=project, seen=Seen.ANSWERS).values("subject")
    archived = Sentence.objects.filter(project=project, visibility=Visibility.ARCHIVED)
    settled = archived.filter(stage__in=SETTLED).values("digest")
    return (
        _ids(untaken.filter(pk__in=project.reopenings.values("sentence")))
        | _ids(untaken.filter(digest__in=texts))
        | _ids(untaken.filter(digest__in=settled))
    )


def _untaken(project: Project, queue: Queue) -> QuerySet[Sentence]:
    live = Sentence.objects.live_by_id(project.pk)
    return live.filter(stage=queue, taken=0)


def _ids(sentences: QuerySet[Sentence]) -> set[int]:
    return set(sentences.values_list("pk", flat=True))
