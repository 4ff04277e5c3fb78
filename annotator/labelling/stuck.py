"""Sentences that too few people are left to finish."""

from collections import Counter

from django.db.models import QuerySet

from annotator.corpus.models import Sentence, Visibility
from annotator.labelling.models import Assignment, Bar, Queue, State
from annotator.labelling.offers import Eligibility
from annotator.projects.access import active_members
from annotator.projects.models import Project


def stuck_sentences(project: Project) -> list[int]:
    """Only sentences that someone has touched are looked at, so the cost follows the work done."""
    members = list(active_members().filter(project=project).select_related("project"))

    def short_of(people: int, suspects: set[int], queue: Queue, taken: int = 0) -> set[int]:
        takers: Counter[int] = Counter()
        for member in members:
            if suspects:
                takers.update(_ids(Eligibility.of(member).may_take(queue, taken, among=suspects)))
                suspects = {pk for pk in suspects if takers[pk] < people}
        return suspects

    live = Sentence.objects.live(project)
    leased = Assignment.objects.filter(project=project, state=State.LEASED).values("sentence")
    started = live.filter(stage=Queue.ANNOTATE, taken=1).exclude(pk__in=leased)
    return sorted(
        short_of(1, _barred(project, Queue.FILTER), Queue.FILTER)
        | short_of(
            project.annotations_per_sentence, _barred(project, Queue.ANNOTATE), Queue.ANNOTATE
        )
        | short_of(1, _ids(started), Queue.ANNOTATE, taken=1)
        | short_of(1, _ids(live.filter(stage=Queue.ADJUDICATE, taken=0)), Queue.ADJUDICATE)
    )


def _barred(project: Project, queue: Queue) -> set[int]:
    """Untaken sentences of the queue that someone has skipped or seen."""
    barred = Bar.objects.filter(queue=queue).values("sentence")
    waiting = Sentence.objects.by_id(project.pk).filter(
        visibility=Visibility.LIVE, stage=queue, taken=0
    )
    return _ids(waiting.filter(pk__in=barred))


def _ids(sentences: QuerySet[Sentence]) -> set[int]:
    return set(sentences.values_list("pk", flat=True))
