from collections.abc import Iterable
from datetime import datetime
from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.paging import PageQuery, page_count
from annotator.core.revisions import revision_field, revision_of
from annotator.labelling.api import AssignmentView
from annotator.labelling.guidance import lookup
from annotator.labelling.guidance.precedents import (
    Case,
    cases_in_force,
    make_precedent,
    remove_precedent,
)
from annotator.projects.access import ProjectView
from annotator.projects.models import Role
from extraction.errors import InputError
from extraction.events import EventJson, Span, events_to_json


class PrecedentQuery(PageQuery):
    q = serializers.CharField(allow_blank=True, max_length=200, default="")
    type = serializers.CharField(allow_blank=True, max_length=100, default="")


class PrecedentNote(serializers.Serializer[Any]):
    note = serializers.CharField(max_length=2000)
    revision = revision_field()


class TriggerInHand(serializers.Serializer[Any]):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=1)


class PrecedentJson(TypedDict):
    id: int  # of its sentence
    text: str
    film: str
    events: list[EventJson]
    note: str
    person: str
    at: datetime
    revision: str


class WithheldJson(TypedDict):
    id: int
    text: str


class PrecedentsJson(TypedDict):
    total: int
    pages: int
    precedents: list[PrecedentJson]
    withheld: list[WithheldJson]  # for those who may remove them: the ones that are not in force


class OfferedPrecedentsJson(TypedDict):
    precedents: list[PrecedentJson]
    none_yet: bool  # the project has no precedent, so there is no need to ask again soon


def _json(cases: Iterable[Case]) -> list[PrecedentJson]:
    return [
        {
            "id": case.sentence,
            "text": case.text,
            "film": case.film,
            "events": events_to_json(case.events, case.text),
            "note": case.note,
            "person": case.person,
            "at": case.at,
            "revision": revision_of({"note": case.note}),
        }
        for case in cases
    ]


class Precedents(ProjectView):
    role = Role.ANNOTATOR

    @documented({200: PrecedentsJson}, query=PrecedentQuery)
    def get(self, request: Request, slug: str) -> Response:
        """Search the precedents, in any inflection. You are never given these texts to annotate."""
        given = checked(PrecedentQuery, request)
        cases, total = lookup.search(self.member, given["q"], given["type"], given["page"])
        withheld = {}
        if self.member.has_role(Role.ADJUDICATOR) and not (given["q"] or given["type"]):
            withheld = dict(
                self.project.precedents.order_by("pk").values_list("pk", "sentence__text")
            )
            for case in cases_in_force(self.project, withheld):
                del withheld[case.sentence]
        return Response(
            {
                "total": total,
                "pages": page_count(total, lookup.PAGE),
                "precedents": _json(cases),
                "withheld": [{"id": pk, "text": text} for pk, text in withheld.items()],
            }
        )


class OnePrecedent(ProjectView):
    role = Role.ADJUDICATOR

    @documented({204: None}, body=PrecedentNote)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Make an accepted training sentence a precedent, or change its note."""
        make_precedent(id, by=self.member, **checked(PrecedentNote, request))
        return Response(status=204)

    @documented({204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Remove a precedent. Its sentence keeps its label."""
        remove_precedent(id, by=self.member)
        return Response(status=204)


class OfferPrecedents(AssignmentView):
    @documented({200: OfferedPrecedentsJson}, body=TriggerInHand)
    def post(self, request: Request, id: int) -> Response:
        """The precedents about a trigger in your sentence, if this slot may have a suggestion.

        Once any is given, your answer counts as assisted.
        """
        given, length = checked(TriggerInHand, request), len(self.assignment.sentence.text)
        if not given["start"] < given["end"] <= length:
            raise InputError(
                f"The trigger must be a span within the sentence's {length} characters."
            )
        cases = lookup.offer(self.member, self.assignment, Span(**given))
        none_yet = not cases and not self.member.project.precedents.exists()
        return Response({"precedents": _json(cases), "none_yet": none_yet})
