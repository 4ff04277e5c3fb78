"""The films that have a priority, and the work that each holds back."""

from collections import Counter, defaultdict
from typing import Any, Literal, TypedDict, cast

from django.db.models import Count
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented, row_id
from annotator.core.revisions import revision_field, revision_of
from annotator.corpus.models import Sentence, Stage
from annotator.corpus.priorities import Order, Priority, priorities_of
from annotator.importing.priorities import priority_content, set_priority
from annotator.labelling.models import Queue
from annotator.projects.access import ProjectView, active_members
from annotator.projects.models import Project

OrderName = Literal["first", "usual", "paused"]


class PriorityJson(TypedDict):
    film: int
    title: str
    split: str
    order: OrderName
    people: list[int]  # none means everyone
    revision: str
    waiting: int
    short_of_people: bool  # too few of its people are still members to finish it


class PersonNameJson(TypedDict):
    id: int
    name: str


class PrioritiesJson(TypedDict):
    films: list[PriorityJson]
    usual_revision: str  # of a film that is not listed
    people: list[PersonNameJson]


class PriorityForm(serializers.Serializer[Any]):
    order = serializers.ChoiceField([order.value for order in Order], default=Order.USUAL.value)
    people = serializers.ListField(child=row_id(), default=list, max_length=500)
    revision = revision_field()


def waiting_in(project: Project, films: list[int]) -> dict[int, Counter[str]]:
    """The stages of the sentences that wait in these films' pools."""
    waiting = Sentence.objects.live(project).filter(
        stage__in=Queue.values, taken__in=(0, 1, 2), pool__in=films
    )
    found: dict[int, Counter[str]] = defaultdict(Counter)
    for film, stage, count in waiting.values_list("pool", "stage").annotate(Count("pk")).order_by():
        found[film][stage] = count
    return found


def listed_priorities(project: Project) -> list[PriorityJson]:
    priorities = priorities_of(project)
    if not priorities:
        return []
    ids = [each.film for each in priorities]
    films, waiting = project.films.in_bulk(ids), waiting_in(project, ids)
    members = set(active_members().filter(project=project).values_list("user", flat=True))
    return [
        {
            "film": each.film,
            "title": films[each.film].title,
            "split": films[each.film].split,
            "order": cast(OrderName, each.order),
            "people": list(each.people),
            "revision": revision_of(priority_content(each)),
            "waiting": waiting[each.film].total(),
            "short_of_people": bool(each.people)
            and len(members.intersection(each.people)) < project.annotations_per_sentence
            and waiting[each.film][Stage.FILTER] + waiting[each.film][Stage.ANNOTATE] > 0,
        }
        for each in priorities
        if each.film in films
    ]


class Priorities(ProjectView):
    @documented({200: PrioritiesJson})
    def get(self, request: Request, slug: str) -> Response:
        """The films that go first, are paused or are reserved, in the order in which it was set."""
        members = active_members().filter(project=self.project).order_by("user__username")
        names = members.values_list("user", "user__username")
        return Response(
            PrioritiesJson(
                films=listed_priorities(self.project),
                usual_revision=revision_of(priority_content(Priority(0))),
                people=[{"id": pk, "name": name} for pk, name in names],
            )
        )


class FilmPriority(ProjectView):
    @documented({204: None}, body=PriorityForm)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Put a film first or pause it, and say who may work on it. No `people` means everyone."""
        film = self.project.films.get(pk=id)
        set_priority(film, by=self.user, **checked(PriorityForm, request))
        return Response(status=204)
