from typing import Any, Literal, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import Problem, checked, documented
from annotator.learning.trying.asking import MOST_TEXTS, NoAnswerError, predict
from annotator.projects.access import ProjectView
from extraction.events import EventJson
from extraction.text import MAX_TEXT_LENGTH


class PredictedRow(TypedDict):
    id: str  # the text's place in the request, from 1
    document: str
    text: str
    model: int | Literal["starter"]  # the version that answered
    events: list[EventJson]


class TextsForm(serializers.Serializer[Any]):
    texts = serializers.ListField(
        child=serializers.CharField(
            max_length=MAX_TEXT_LENGTH, allow_blank=True, trim_whitespace=False
        ),
        max_length=MOST_TEXTS,
        help_text="An empty list only has the model loaded.",
    )


class Predict(ProjectView):
    @documented({200: list[PredictedRow], 503: Problem}, body=TextsForm)
    def post(self, request: Request, slug: str) -> Response:
        """The live model's events for each text. You then count as having seen its suggestion."""
        try:
            rows = predict(self.member, checked(TextsForm, request)["texts"])
        except NoAnswerError as error:
            return Response({"detail": str(error)}, 503, headers={"Retry-After": "5"})
        return Response([row.to_json() for row in rows])
