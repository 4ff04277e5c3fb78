from typing import Any, TypedDict

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.access import View
from annotator.core.api import checked, documented
from annotator.core.openapi import json_schema
from annotator.labelling import leases
from annotator.labelling.answers import Answer, flag, save_draft, submit
from annotator.labelling.models import Assignment, Verdict
from annotator.labelling.payloads import AssignmentJson, assignments_json
from annotator.projects.access import find_member
from annotator.projects.models import Role
from extraction.events import EventJson


@extend_schema_field(json_schema(list[EventJson]))
class EventsField(serializers.Field[Any, Any, Any, Any]):
    """Passed on as it came: only the sentence's text and the schema can check it."""

    def to_internal_value(self, data: Any) -> Any:
        return data


class Draft(serializers.Serializer[Any]):
    events = EventsField()
    schema_version = serializers.IntegerField(required=False, min_value=1)


class Submit(Draft):
    events = EventsField(required=False)
    verdict = serializers.ChoiceField(Verdict.values, required=False)
    seconds = serializers.FloatField(required=False, min_value=0, max_value=1e9)
    note = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    key = serializers.CharField(required=False, max_length=100)


class Comment(serializers.Serializer[Any]):
    comment = serializers.CharField(max_length=2000)


class Created(TypedDict):
    id: int


class AssignmentView(View):
    """An endpoint for one's own assignment. Anyone else's does not exist."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        assignment = leases.own_assignment.first(kwargs["id"], self.user.pk)
        if assignment is None:
            raise NotFound
        self.assignment: Assignment = assignment
        self.member = find_member(self.user, Role.ANNOTATOR, project=self.assignment.project_id)
        self.assignment.project = self.member.project


class OneAssignment(AssignmentView):
    @documented({200: AssignmentJson})
    def get(self, request: Request, id: int) -> Response:
        """One of your assignments."""
        return Response(assignments_json(self.member.project, [self.assignment])[0])


class SubmitAnswer(AssignmentView):
    @documented({200: Created}, body=Submit)
    def post(self, request: Request, id: int) -> Response:
        """Answer with `events`, or with a `verdict` in the filter.

        A repeat changes nothing, and a different answer is a correction. 409: the slot has gone to
        someone else, or it is too late to correct.
        """
        annotation = submit(self.assignment, Answer(**checked(Submit, request)), by=self.member)
        return Response({"id": annotation.pk})


class SaveDraft(AssignmentView):
    @documented({204: None}, body=Draft)
    def put(self, request: Request, id: int) -> Response:
        """Keep unfinished work, and renew the lease."""
        draft = checked(Draft, request)
        save_draft(self.assignment, draft["events"], draft.get("schema_version"))
        return Response(status=204)


class Skip(AssignmentView):
    @documented({204: None})
    def post(self, request: Request, id: int) -> Response:
        """Leave this sentence to someone else."""
        leases.skip(self.assignment)
        return Response(status=204)


class Release(AssignmentView):
    @documented({204: None})
    def post(self, request: Request, id: int) -> Response:
        """Hand back an assignment that you held ahead. It may be offered to you again."""
        leases.take_back(self.member.project, leases.leases_of(self.member).filter(pk=id))
        return Response(status=204)


class RaiseFlag(AssignmentView):
    @documented({201: Created}, body=Comment)
    def post(self, request: Request, id: int) -> Response:
        """Put the sentence on the admins' list, with a comment."""
        return Response({"id": flag(self.assignment, checked(Comment, request)["comment"]).pk}, 201)
