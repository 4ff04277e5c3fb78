"""The calls of the people who take part in pilots."""

from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.labelling.api import EventsField
from annotator.labelling.context import context_of
from annotator.projects.access import ProjectView
from annotator.projects.models import Role
from annotator.quality.pilots import answering
from annotator.quality.practice_api import ExerciseJson, seconds_field
from extraction.words import word_spans

AHEAD = 25  # sentences that a page holds, so that it can go on through an outage


class PilotTaskJson(ExerciseJson):
    pilot: str


class PilotWorkJson(TypedDict):
    waiting: int
    sentences: list[PilotTaskJson]


class PilotAnswerJson(TypedDict):
    counts: bool  # false if they had seen answers or a suggestion for it by then


class PilotWorkQuery(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=0, max_value=AHEAD, default=AHEAD)


class PilotSubmit(serializers.Serializer[Any]):
    events = EventsField()
    schema_version = serializers.IntegerField(min_value=1, default=None)
    seconds = seconds_field()


class PilotWork(ProjectView):
    role = Role.ANNOTATOR

    @documented({200: PilotWorkJson}, query=PilotWorkQuery)
    def get(self, request: Request, slug: str) -> Response:
        """The next `count` sentences that you have yet to answer in the open pilots."""
        count, items = checked(PilotWorkQuery, request)["count"], answering.to_answer(self.member)
        sentences = [
            {"id": item.pk, "pilot": item.pilot.name, "text": item.text}
            | {"words": word_spans(item.text), **context_of(item.sentence)._asdict()}
            for item in items[:count]
            if item.sentence
        ]
        return Response({"waiting": len(items), "sentences": sentences})


class OnePilotAnswer(ProjectView):
    role = Role.ANNOTATOR

    @documented({200: PilotAnswerJson}, body=PilotSubmit)
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Answer a pilot's sentence. Sending the same again is harmless."""
        given = checked(PilotSubmit, request)
        stored = answering.answer(id, given.pop("events"), by=self.member, **given)
        return Response(PilotAnswerJson(counts=stored.blind))
