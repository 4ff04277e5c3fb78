"""The calls of the admin who runs pilots."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

from django.db.models import Count
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented, row_id
from annotator.core.revisions import revision_field, revision_of
from annotator.labelling.api import EventsField
from annotator.labelling.corrections import standing_labels
from annotator.projects.access import ProjectView
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from annotator.quality.pilots import setup
from annotator.quality.pilots.models import Pilot, PilotAnswer, PilotSentence, Settlement
from annotator.quality.pilots.results import results, reveal_pilot
from annotator.quality.pilots.settling import Decision, content, settle
from extraction.events import EventJson, events_to_json
from extraction.quality.panels import PairAgreement, Reading, disagreement, pair_agreements
from extraction.words import word_spans


class PilotJson(TypedDict):
    id: int
    name: str
    is_open: bool
    created_at: datetime
    sentences: int
    settled: int
    answers: dict[str, int]  # by person


class PilotReadingJson(TypedDict):
    events: list[EventJson]
    people: list[str]


class PilotCaseJson(TypedDict):
    id: int
    sentence: int
    text: str
    words: list[tuple[int, int]]  # each one's start and end
    disagreement: float | None  # from 0 to 1; null with fewer than two answers
    readings: list[PilotReadingJson]  # the commonest first
    label: list[EventJson] | None
    settled: list[EventJson] | None
    note: str
    precedent: bool
    practice: bool
    revision: str


class PilotResultsJson(PilotJson):
    sealed: int
    withdrawn: int  # archived, removed, or now dev or test text
    pairs: list[PairAgreement]
    cases: list[PilotCaseJson]  # the most disputed first
    schema_version: int


class PilotSettledJson(TypedDict):
    obstacle: str  # why it did not become the accepted label, or ""


class PilotForm(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100)
    size = serializers.IntegerField(min_value=1, max_value=setup.MOST_SENTENCES, default=20)
    sentences = serializers.ListField(
        child=row_id(),
        max_length=setup.MOST_SENTENCES,
        default=list,
    )


class PilotState(serializers.Serializer[Any]):
    is_open = serializers.BooleanField()


class PilotDecision(serializers.Serializer[Any]):
    events = EventsField()
    note = serializers.CharField(allow_blank=True, max_length=2000, default="")
    precedent = serializers.BooleanField(default=False)
    practice = serializers.BooleanField(default=False)
    schema_version = serializers.IntegerField(min_value=1, required=False)
    revision = revision_field()


def pilots_json(project: Project, **which: int) -> list[PilotJson]:
    pilots = project.pilots.filter(**which)
    answers = PilotAnswer.objects.filter(item__pilot__in=pilots, blind=True)
    rows = answers.values_list("item__pilot", "user__username").annotate(Count("pk"))
    by_person: dict[int, dict[str, int]] = defaultdict(dict)
    for pilot, person, count in rows.order_by("user__username"):
        by_person[pilot][person] = count
    counted = pilots.annotate(size=Count("sentences"), settled=Count("sentences__settlement"))
    return [
        {
            "id": pilot.pk,
            "name": pilot.name,
            "is_open": pilot.is_open,
            "created_at": pilot.created_at,
            "sentences": pilot.size,
            "settled": pilot.settled,
            "answers": by_person[pilot.pk],
        }
        for pilot in counted.order_by("-pk")
    ]


def _cases(
    project: Project, shown: Sequence[tuple[PilotSentence, list[Reading]]]
) -> list[PilotCaseJson]:
    ids, names = [item.sentence_id or 0 for item, _ in shown], Translator(project)
    labels = {label.sentence: label.events for label in standing_labels(project, ids)}
    settlements = Settlement.objects.in_bulk([item.pk for item, _ in shown])
    precedents = project.precedents.in_bulk(ids)
    practised = project.practice_sentences.in_bulk(ids)
    cases: list[PilotCaseJson] = []
    for pk, (item, readings) in zip(ids, shown, strict=True):
        text, label, row = item.text, labels.get(pk), settlements.get(item.pk)
        settled, note = (
            (names.events(row.events, row.schema_version), row.note) if row else (None, "")
        )
        cases.append(
            {
                "id": item.pk,
                "sentence": pk,
                "text": text,
                "words": [(start, end) for start, end in word_spans(text)],
                "disagreement": disagreement(readings),
                "readings": [
                    {"events": events_to_json(events, text), "people": people}
                    for events, people in readings
                ],
                "label": None if label is None else events_to_json(label, text),
                "settled": None if settled is None else events_to_json(settled, text),
                "note": note,
                "precedent": pk in precedents,
                "practice": pk in practised,
                "revision": revision_of(content(settled, note, label)),
            }
        )
    return sorted(
        cases,
        key=lambda c: (-(c["disagreement"] or 0), -len(c["readings"]), c["disagreement"] is None),
    )


class PilotView(ProjectView):
    def pilot(self, id: int) -> Pilot:
        return self.project.pilots.get(pk=id)


class Pilots(ProjectView):
    @documented({200: list[PilotJson]})
    def get(self, request: Request, slug: str) -> Response:
        """The pilots, newest first, and how far each person has come."""
        return Response(pilots_json(self.project))

    @documented({201: PilotJson}, body=PilotForm)
    def post(self, request: Request, slug: str) -> Response:
        """Start a pilot with `sentences`, or else with `size` waiting ones, drawn at random."""
        pilot = setup.start_pilot(self.project, by=self.user, **checked(PilotForm, request))
        return Response(pilots_json(self.project, pk=pilot.pk)[0], 201)


class OnePilot(PilotView):
    @documented({200: PilotResultsJson})
    def get(self, request: Request, slug: str, id: int) -> Response:
        """Each pair's agreement and the ranked disagreements, less what is sealed for you."""
        found = results(self.pilot(id), self.member)
        return Response(
            {
                **pilots_json(self.project, pk=id)[0],
                "sealed": found.sealed,
                "withdrawn": found.withdrawn,
                "pairs": pair_agreements(readings for _, readings in found.shown),
                "cases": _cases(self.project, found.shown),
                "schema_version": self.project.schema_version,
            }
        )

    @documented({204: None}, body=PilotState)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Close a pilot, so that its sentences are no longer handed out, or open it again."""
        setup.set_open(self.pilot(id), by=self.user, **checked(PilotState, request))
        return Response(status=204)


class RevealPilot(PilotView):
    @documented({204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Unseal a pilot's answers. You are no longer given its sentences to label."""
        reveal_pilot(self.pilot(id), by=self.member)
        return Response(status=204)


class SettleSentence(PilotView):
    @documented({200: PilotSettledJson}, body=PilotDecision)
    def put(self, request: Request, slug: str, id: int, item: int) -> Response:
        """Decide a sentence's events, and perhaps make it a precedent or a practice sentence."""
        pilot, decision = self.pilot(id), Decision(**checked(PilotDecision, request))
        return Response(PilotSettledJson(obstacle=settle(pilot, item, decision, by=self.member)))
