import json
from typing import Any, NotRequired, TypedDict

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.access import View
from annotator.core.api import checked, documented
from annotator.core.errors import ConflictError
from annotator.core.openapi import json_schema
from annotator.labelling import drafts, leases
from annotator.labelling.answers import Answer, flag, submit
from annotator.labelling.models import Assignment, State, Verdict
from annotator.labelling.payloads import AssignmentJson, assignments_json
from annotator.labelling.revisions import RefusalCode, Write
from annotator.projects.access import find_member
from annotator.projects.models import Role
from extraction.events import EventJson
from extraction.text import check_text

MAX_STATE = 200_000  # characters of JSON


@extend_schema_field(json_schema(list[EventJson]))
class EventsField(serializers.Field[Any, Any, Any, Any]):
    """Passed on as it came: only the sentence's text and the schema can check it."""

    def to_internal_value(self, data: Any) -> Any:
        return data


class Basis(serializers.Serializer[Any]):
    revision = serializers.IntegerField(required=False, min_value=0)
    token = serializers.CharField(required=False, max_length=100)
    key = serializers.CharField(required=False, max_length=100)


class Marks(Basis):
    events = EventsField(required=False)
    note = serializers.CharField(
        required=False, allow_blank=True, max_length=2000, trim_whitespace=False
    )
    schema_version = serializers.IntegerField(required=False, min_value=1)


class Submit(Marks):
    verdict = serializers.ChoiceField(Verdict.values, required=False)
    seconds = serializers.FloatField(required=False, min_value=0, max_value=1e9)
    guidelines_version = serializers.IntegerField(
        required=False,
        min_value=1,
        help_text="The version that you followed. By default, the newest at hand-out.",
    )


class Skipping(Marks):
    state = serializers.JSONField(required=False, allow_null=True)

    def validate_state(self, state: object) -> str:
        """Kept as text, which every database gives back unchanged."""
        check_text(text := json.dumps(state), "The draft's 'state'", MAX_STATE)
        return text


class Draft(Skipping):
    events = EventsField()


class Releasing(serializers.Serializer[Any]):
    ahead = serializers.BooleanField(default=False)


class Comment(serializers.Serializer[Any]):
    comment = serializers.CharField(max_length=2000)


class Created(TypedDict):
    id: int


class SubmittedJson(TypedDict):
    id: int  # of the annotation
    revision: int


class SavedJson(TypedDict):
    revision: int
    state: State


class AssignmentRefusalJson(TypedDict):
    detail: str
    code: RefusalCode
    current: AssignmentJson | None
    retired: NotRequired[list[str]]  # with `schema_changed`: the types and roles that have gone
    events: NotRequired[list[EventJson]]  # and what is left of the marks, in today's names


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

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, ConflictError):
            other = error.extra.get("code") == RefusalCode.WRONG_SENTENCE
            now = leases.own_assignment(self.assignment.pk, self.user.pk)
            error.extra["current"] = None if other else assignments_json(self.member, now)[0]
        return super().handle_exception(error)

    def saved(self, write: Write, assignment: Assignment) -> Response:
        if write.revision is None:
            return Response(status=204)
        return Response({"revision": assignment.revision, "state": assignment.state})


class OneAssignment(AssignmentView):
    @documented({200: AssignmentJson})
    def get(self, request: Request, id: int) -> Response:
        """One of your assignments."""
        return Response(assignments_json(self.member, [self.assignment])[0])


class SubmitAnswer(AssignmentView):
    @documented({200: SubmittedJson, 409: AssignmentRefusalJson}, body=Submit)
    def post(self, request: Request, id: int) -> Response:
        """Answer with `events`, or with a `verdict` in the filter.

        A repeat changes nothing, and a different answer is a correction. Name the `revision` that
        you build on, and a write that would replace a newer one is refused.
        """
        receipt = submit(self.assignment, Answer(**checked(Submit, request)), by=self.member)
        return Response({"id": receipt.annotation.pk, "revision": receipt.revision})


class SaveDraft(AssignmentView):
    @documented({200: SavedJson, 204: None, 409: AssignmentRefusalJson}, body=Draft)
    def put(self, request: Request, id: int) -> Response:
        """Keep unfinished work, and renew the lease. Name a `revision` to get the new one."""
        draft = drafts.Draft(**checked(Draft, request))
        return self.saved(draft, drafts.save_draft(self.assignment, draft, by=self.member))


class Skip(AssignmentView):
    @documented({200: SavedJson, 204: None, 409: AssignmentRefusalJson}, body=Skipping)
    def post(self, request: Request, id: int) -> Response:
        """Leave this sentence to someone else. Any marks are kept as its draft."""
        draft = drafts.Draft(**checked(Skipping, request))
        return self.saved(draft, drafts.skip(self.assignment, draft, by=self.member))


class Resume(AssignmentView):
    @documented({200: AssignmentJson, 409: AssignmentRefusalJson}, body=Basis)
    def post(self, request: Request, id: int) -> Response:
        """Take up an assignment whose lease has ended, or undo a skip."""
        resumed = drafts.resume(self.assignment, Write(**checked(Basis, request)), by=self.member)
        return Response(assignments_json(self.member, [resumed])[0])


class Release(AssignmentView):
    @documented({204: None}, body=Releasing)
    def post(self, request: Request, id: int) -> Response:
        """Hand back an assignment that has no draft. It may be offered to you again.

        With `ahead`, your first open assignment is kept too, since another tab may be showing it.
        """
        leases.release(
            self.member, self.assignment, only_ahead=checked(Releasing, request)["ahead"]
        )
        return Response(status=204)


class RaiseFlag(AssignmentView):
    @documented({201: Created}, body=Comment)
    def post(self, request: Request, id: int) -> Response:
        """Put the sentence on the admins' list, with a comment. They may reply to it."""
        return Response({"id": flag(self.assignment, checked(Comment, request)["comment"]).pk}, 201)
