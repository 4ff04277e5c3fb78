"""Each person's volume and active time between two moments."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple, TypedDict

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum, Value
from django.db.models.functions import Least

from annotator.labelling.linking.models import LinkAnswer
from annotator.labelling.models import Annotation, Queue
from annotator.projects.models import Project
from annotator.quality.pilots.models import PilotAnswer

# The pages leave breaks out themselves. A script's answer may be timed from its lease, however old.
LONGEST_SENTENCE, LONGEST_SCENE = 600.0, 1800.0  # seconds

KINDS = (*Queue.values, "link", "pilot", "practice")


class EffortJson(TypedDict):
    answers: int  # a corrected answer counts once
    seconds: float


class PersonHoursJson(TypedDict):
    id: int
    name: str
    role: str
    active: bool
    seconds: float
    kinds: dict[str, EffortJson]


class Effort(NamedTuple):
    user: int
    kind: str
    answers: int
    seconds: float


def hours_by_person(project: Project, start: datetime, end: datetime) -> list[PersonHoursJson]:
    """Every member, and whoever has left but worked in that time. `end` is exclusive."""
    by_user: dict[int, dict[str, EffortJson]] = defaultdict(dict)
    for user, kind, answers, seconds in efforts(project, start, end):
        by_user[user][kind] = {"answers": answers, "seconds": seconds}
    members = project.members.select_related("user").order_by("user__username")
    return [
        {
            "id": member.user_id,
            "name": member.user.username,
            "role": member.role,
            "active": member.archived_at is None,
            "seconds": sum(each["seconds"] for each in by_user[member.user_id].values()),
            "kinds": {
                kind: by_user[member.user_id].get(kind, {"answers": 0, "seconds": 0})
                for kind in KINDS
            },
        }
        for member in members
        if member.archived_at is None or member.user_id in by_user
    ]


def efforts(project: Project, start: datetime, end: datetime) -> Iterator[Effort]:
    """Work that was overruled, sent back, archived or too late was still done, and counts."""

    def summed(
        rows: QuerySet[Any], user: str, kind: F | Value, longest: float, new: Q | None = None
    ) -> Iterator[Effort]:
        groups = rows.filter(at__gte=start, at__lt=end).values_list(user, kind).order_by()
        totals = groups.annotate(n=Count("pk", filter=new), time=Sum(Least("seconds", longest)))
        return map(Effort._make, totals)

    def is_first(model: type[Annotation | LinkAnswer]) -> Q:
        earlier = model.objects.filter(assignment=OuterRef("assignment"), pk__lt=OuterRef("pk"))
        return Q(~Exists(earlier))

    for model, kind, longest in (
        (Annotation, F("assignment__queue"), LONGEST_SENTENCE),
        (LinkAnswer, Value("link"), LONGEST_SCENE),
    ):
        rows = model.objects.filter(assignment__project=project)
        yield from summed(rows, "assignment__user", kind, longest, is_first(model))
    in_pilots = PilotAnswer.objects.filter(item__pilot__project=project)
    yield from summed(in_pilots, "user", Value("pilot"), LONGEST_SENTENCE)
    yield from summed(project.practice_answers.all(), "user", Value("practice"), LONGEST_SENTENCE)
