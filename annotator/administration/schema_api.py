from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.administration.jobs import SecondLookJson, second_look
from annotator.administration.keys_and_colours import set_keys_and_colours
from annotator.administration.schema_changes import change_schema
from annotator.administration.schema_edits import ACTIONS, Edit, plan_edit
from annotator.administration.schema_impact import Impact, impact_of
from annotator.administration.second_look import added_types, finished_without, screen_for
from annotator.core.api import checked, documented
from annotator.core.revisions import revision_field
from annotator.importing.screening.editing import add_templates
from annotator.importing.screening.searching import Found, search
from annotator.jobs.api import JobJson, job_json
from annotator.projects.access import ProjectView
from extraction.attributes import READY_MADE
from extraction.errors import InputError
from extraction.schema import MAX_NAME_LENGTH, MAX_NAMES
from extraction.screening.screen import Template


class SchemaState(TypedDict):
    schema_version: int
    added_types: list[str]  # those that finished sentences may get another look for
    ready_made: dict[str, list[str]]  # attributes that `add_attribute` may take as they are


def _name(**options: Any) -> serializers.CharField:
    return serializers.RegexField(
        r"^[^\x00-\x1f]*$",
        max_length=MAX_NAME_LENGTH,
        error_messages={"invalid": "A name is one line of text."},
        **options,
    )


class EditForm(serializers.Serializer[Any]):
    action = serializers.ChoiceField(list(ACTIONS))
    name = _name()
    to = _name(required=False)
    concept = _name(required=False)
    roles = serializers.ListField(child=_name(), required=False, max_length=MAX_NAMES)
    types = serializers.ListField(child=_name(), required=False, max_length=MAX_NAMES)
    values = serializers.ListField(child=_name(), required=False, max_length=MAX_NAMES)
    value = _name(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["action"] == "set_roles" and "roles" not in attrs:
            raise serializers.ValidationError("Send 'roles'. An empty list leaves the type none.")
        if attrs["action"] == "set_types" and "types" not in attrs:
            raise serializers.ValidationError("Send 'types'. An empty list means every type.")
        return attrs


class ChangeForm(EditForm):
    schema_version = serializers.IntegerField(required=False)


class KeyAndColourForm(serializers.Serializer[Any]):
    key = serializers.RegexField(
        r"^[a-z1-9]$",
        required=False,
        error_messages={"invalid": "A key is one letter from a to z, or a digit from 1 to 9."},
    )
    colour = serializers.RegexField(
        r"^#[0-9a-fA-F]{6}$",
        required=False,
        error_messages={"invalid": "Write a colour as in #2f86f0."},
    )


class KeysAndColoursForm(serializers.Serializer[Any]):
    types = serializers.DictField(child=KeyAndColourForm(), default=dict)
    roles = serializers.DictField(child=KeyAndColourForm(), default=dict)
    looks_revision = revision_field()


class SecondLookForm(serializers.Serializer[Any]):
    type = _name()
    pattern = serializers.CharField(default="", allow_blank=True)


class SecondLookPreviewForm(SecondLookForm):
    after = serializers.IntegerField(default=0, min_value=0, max_value=2**62)


class SchemaView(ProjectView):
    def state(self) -> SchemaState:
        added = list(added_types(self.project))
        return {
            "schema_version": self.project.schema_version,
            "added_types": added,
            "ready_made": {name: list(values) for name, values in READY_MADE.items()},
        }


class Changes(SchemaView):
    @documented({200: SchemaState})
    def get(self, request: Request, slug: str) -> Response:
        """The schema's version, and the types added since the project began."""
        return Response(self.state())

    @documented({201: SchemaState}, body=ChangeForm)
    def post(self, request: Request, slug: str) -> Response:
        """Change the schema. With `schema_version`, answers 409 if it has changed meanwhile."""
        form = checked(ChangeForm, request)
        version = form.pop("schema_version", None)
        change_schema(self.project, Edit(**form), version=version, by=self.user)
        return Response(self.state(), 201)


class PreviewChange(ProjectView):
    @documented({200: Impact}, body=EditForm)
    def post(self, request: Request, slug: str) -> Response:
        """What a change would touch. Nothing is stored."""
        plan = plan_edit(self.project.schema, Edit(**checked(EditForm, request)))
        return Response(impact_of(self.project, plan))


class KeysAndColours(ProjectView):
    @documented({204: None}, body=KeysAndColoursForm)
    def patch(self, request: Request, slug: str) -> Response:
        """Set the key and colour of the types and roles named."""
        form = checked(KeysAndColoursForm, request)
        revision = form.pop("looks_revision", None)
        set_keys_and_colours(self.project, **form, revision=revision, by=self.user)
        return Response(status=204)


class PreviewSecondLook(ProjectView):
    @documented({200: Found}, body=SecondLookPreviewForm)
    def post(self, request: Request, slug: str) -> Response:
        """A stretch of the finished sentences that another look would send back."""
        form = checked(SecondLookPreviewForm, request)
        sentences = finished_without(self.project, form["type"])
        screen = screen_for(self.project, form["type"], form["pattern"])
        return Response(search(sentences, screen, form["after"]))


class SecondLook(ProjectView):
    @documented({202: JobJson}, body=SecondLookForm, job_result=SecondLookJson)
    def post(self, request: Request, slug: str) -> Response:
        """Send back the finished sentences that a new type's templates match.

        A `pattern` is first added as one of those templates.
        """
        form = checked(SecondLookForm, request)
        event_type, pattern = form["type"], form["pattern"]
        finished_without(self.project, event_type)  # refuses a type that is not new
        if not screen_for(self.project, event_type, pattern).templates:
            raise InputError(f"{event_type!r} has no template yet. Send a 'pattern' for it.")
        if pattern:
            add_templates(self.project, [Template(event_type, pattern)], by=self.user)
        job = second_look.start(self.project, by=self.user, type=event_type)
        return Response(job_json(job), 202)
