from datetime import datetime
from typing import Any, TypedDict

from django.db.models import F, QuerySet
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.corpus.models import SETTLED, Sentence
from annotator.corpus.priorities import film_access
from annotator.labelling import leases
from annotator.labelling.answers import answers_in
from annotator.labelling.blindness import reveal
from annotator.labelling.models import Assignment, Queue, Source
from annotator.labelling.offers import Eligibility, first_offer
from annotator.labelling.payloads import AssignmentJson, assignments_json
from annotator.labelling.settling import answer_of
from annotator.projects.access import ProjectView, require
from annotator.projects.models import Role
from annotator.projects.versions import Translator
from extraction.events import EventJson, events_to_json
from extraction.words import word_spans

RECENT = 50


class HoldCount(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=leases.MAX_HELD)


class QueueJson(TypedDict):
    available: bool
    pending: int


class QueuesJson(TypedDict):
    filter: QueueJson
    annotate: QueueJson
    adjudicate: QueueJson
    audit: QueueJson
    answered_today: int
    must_practise: bool


class OverruledJson(TypedDict):
    id: int
    text: str
    words: list[tuple[int, int]]  # each one's start and end
    mine: list[EventJson]
    accepted: list[EventJson]
    source: Source
    note: str
    at: datetime


class WorkView(ProjectView):
    role = Role.ANNOTATOR

    def hold(self, queue: str, count: int) -> list[AssignmentJson]:
        if queue not in Queue.values:
            raise NotFound(f"There is no such queue. The queues are {', '.join(Queue.values)}.")
        if self.member.must_practise:
            raise PermissionDenied("Pass the practice first.")
        if queue in (Queue.ADJUDICATE, Queue.AUDIT) and self.project.reserve_adjudication:
            require(self.member, Role.ADJUDICATOR)
        return assignments_json(self.member, leases.hold(self.member, queue, count))

    def answered(self) -> QuerySet[Assignment]:
        return answers_in(self.project).filter(user=self.user).order_by("-answer_id")


names_a_queue = extend_schema(
    parameters=[OpenApiParameter("queue", location="path", enum=Queue.values)]
)


@names_a_queue
class Next(WorkView):
    @documented({200: AssignmentJson, 204: None})
    def post(self, request: Request, slug: str, queue: str) -> Response:
        """Take a sentence from the queue filter, annotate, adjudicate or audit.

        Asking again gives the same one. 204: there is nothing to take now.
        """
        held = self.hold(queue, 1)
        return Response(held[0]) if held else Response(status=204)


@names_a_queue
class Hold(WorkView):
    @documented({200: list[AssignmentJson]}, body=HoldCount)
    def post(self, request: Request, slug: str, queue: str) -> Response:
        """Your open assignments, oldest first, topped up to `count`. Renews their leases."""
        return Response(self.hold(queue, checked(HoldCount, request)["count"]))


class Queues(WorkView):
    @documented({200: QueuesJson})
    def get(self, request: Request, slug: str) -> Response:
        """Whether each queue has work for you now, and how many sentences wait in it."""
        leases.expire_leases(self.project)
        waiting = Sentence.objects.live(self.project).filter(stage__in=Queue.values)
        pending = waiting.exclude(pool__in=film_access(self.project).paused).by_stage()
        held = set(leases.leases_of(self.member).values_list("queue", flat=True))
        midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
        eligibility = Eligibility.of(self.member)
        queues = {
            queue: {
                "available": (queue in pending or queue in held)
                and not self.member.must_practise
                and (queue in held or first_offer(eligibility, queue, lock=False) is not None),
                "pending": pending[queue],
            }
            for queue in Queue.values
        }
        today = self.answered().filter(submitted_at__gte=midnight).count()
        return Response(
            {**queues, "answered_today": today, "must_practise": self.member.must_practise}
        )


class Answers(WorkView):
    @documented({200: list[AssignmentJson]})
    def get(self, request: Request, slug: str) -> Response:
        """Your 50 latest answers, newest first."""
        latest = list(self.answered().select_related("sentence", "answer")[:RECENT])
        return Response(assignments_json(self.member, latest))


class Overruled(WorkView):
    @documented({200: list[OverruledJson]})
    def get(self, request: Request, slug: str) -> Response:
        """Your 50 latest answers that were overruled, beside the accepted label."""
        overruled = self.answered().filter(
            overruled=True,
            round=F("sentence__round"),
            sentence__stage__in=SETTLED,
        )
        latest = list(overruled.select_related("sentence__label", "answer")[:RECENT])
        reveal(self.member, [assignment.sentence_id for assignment in latest])
        names = Translator(self.project)
        rows = []
        for assignment in latest:
            text, label = assignment.sentence.text, assignment.sentence.label
            rows.append(
                {
                    "id": assignment.pk,
                    "text": text,
                    "words": word_spans(text),
                    "mine": events_to_json(answer_of(assignment, names), text),
                    "accepted": events_to_json(
                        names.events(label.events, label.schema_version), text
                    ),
                    "source": label.source,
                    "note": label.note,
                    "at": label.at,
                }
            )
        return Response(rows)
