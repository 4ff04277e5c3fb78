"""Sentences that too few people are left to finish."""

from collections import Counter
from collections.abc import Callable

from django.db.models import QuerySet

from annotator.corpus.models import Sentence, Shelf
from annotator.labelling.models import Assignment, Bar, Queue, State
from annotator.labelling.offers import first_slots, open_to, second_slots
from annotator.labelling.slots import slots_in
from annotator.projects.access import active_members
from annotator.projects.models import Member, Project

Offer = Callable[[Member], QuerySet[Sentence]]


def stuck_sentences(project: Project) -> list[int]:
    """Only sentences that someone has touched are looked at, so the cost follows the work done."""
    members = list(active_members().filter(project=project).select_related("project"))
    live = Sentence.objects.live(project)

    def short_of(people: int, suspects: set[int], offer: Offer) -> set[int]:
        takers: Counter[int] = Counter()
        for member in members:
            if suspects:
                takers.update(offer(member).filter(pk__in=suspects).values_list("pk", flat=True))
                suspects = {pk for pk in suspects if takers[pk] < people}
        return suspects

    stuck = short_of(1, _barred(project, Queue.FILTER), lambda m: open_to(m, Queue.FILTER))
    stuck |= short_of(
        slots_in(project, Queue.ANNOTATE),
        _barred(project, Queue.ANNOTATE),
        lambda m: first_slots(m, open_to(m, Queue.ANNOTATE)),
    )
    leased = Assignment.objects.filter(project=project, state=State.LEASED).values("sentence")
    started = live.filter(stage=Queue.ANNOTATE, taken=1).exclude(pk__in=leased)
    stuck |= short_of(1, _ids(started), lambda m: second_slots(m, open_to(m, Queue.ANNOTATE)))
    disputed = live.filter(stage=Queue.ADJUDICATE, taken=0)
    stuck |= short_of(1, _ids(disputed), lambda m: open_to(m, Queue.ADJUDICATE))
    return sorted(stuck)


def _barred(project: Project, queue: Queue) -> set[int]:
    """Untaken sentences of the queue that someone has skipped or seen."""
    columns = ("sentence__project", "sentence__shelf", "sentence__stage", "sentence__taken")
    rows = Bar.objects.filter(queue=queue).values_list("sentence", *columns)
    # Sifted here: given the conditions, SQLite walks every waiting sentence instead of the bars.
    return {pk for pk, *place in rows if place == [project.pk, Shelf.LIVE, queue, 0]}


def _ids(sentences: QuerySet[Sentence]) -> set[int]:
    return set(sentences.values_list("pk", flat=True))
