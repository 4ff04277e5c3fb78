from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NotRequired, TypedDict

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.accounts.access import View
from annotator.accounts.models import User
from annotator.administration.keys_and_colours import KeyAndColour, keys_and_colours
from annotator.administration.projects import (
    archive_project,
    change_settings,
    create_project,
    editable,
)
from annotator.core.api import checked, documented
from annotator.core.environment import command_line
from annotator.core.parsers import JSONParser
from annotator.core.revisions import revision_field, revision_of
from annotator.projects.access import ProjectView, active_members, lost_access, require
from annotator.projects.models import Project, Role
from extraction.errors import InputError
from extraction.formats.schemas import load_schema
from extraction.languages import LANGUAGES
from extraction.schema import Schema

MAX_SCHEMA_FILE_MIB = 16  # the web process reads this file itself


class MembershipJson(TypedDict):
    slug: str
    name: str
    role: Role
    link_queue: bool


class MeJson(TypedDict):
    id: int
    name: str
    is_superuser: bool
    can_create_projects: bool
    demo_people: list[str]
    projects: list[MembershipJson]
    former_projects: list[str]  # for each, a sentence that says why it is out of reach
    command: str  # for admins: how to run `scenemark` on the server


class SchemaJson(TypedDict):
    concepts: list[str]
    roles: dict[str, str]
    event_types: dict[str, list[str]]
    attributes: NotRequired[dict[str, list[str]]]
    attribute_types: NotRequired[dict[str, list[str]]]
    negating: NotRequired[dict[str, list[str]]]


class LooksJson(TypedDict):
    types: dict[str, KeyAndColour]
    roles: dict[str, KeyAndColour]


class RenameJson(TypedDict):
    """How names map from the schema version before to `version`. A null name is retired."""

    version: int
    types: dict[str, str | None]
    roles: dict[str, str | None]
    attributes: dict[str, dict[str, list[str] | None]]  # each value's new attribute and value


class ProjectJson(MembershipJson):
    schema: SchemaJson
    schema_version: int
    renames: list[RenameJson]  # oldest first, so that a page can translate unsent marks
    looks: LooksJson
    guidelines: str
    guidelines_version: int
    language: str
    filter_hits: bool
    include_dialogue: bool
    annotations_per_sentence: int
    reserve_adjudication: bool
    both_see_suggestions: bool
    lease_minutes: int
    sample_share: float
    audit_share: float
    link_sample_share: float
    guidelines_revision: str
    settings_revision: str
    looks_revision: str


class Settings(serializers.Serializer[Any]):
    name = serializers.CharField(required=False, max_length=200)
    language = serializers.ChoiceField(list(LANGUAGES), required=False)
    guidelines = serializers.CharField(required=False, allow_blank=True, max_length=500_000)
    guidelines_summary = serializers.CharField(
        required=False, allow_blank=True, max_length=300, help_text="What changed, and why."
    )
    filter_hits = serializers.BooleanField(required=False)
    include_dialogue = serializers.BooleanField(required=False)
    annotations_per_sentence = serializers.IntegerField(required=False, min_value=1, max_value=2)
    reserve_adjudication = serializers.BooleanField(required=False)
    both_see_suggestions = serializers.BooleanField(required=False)
    lease_minutes = serializers.IntegerField(required=False, min_value=1, max_value=7 * 24 * 60)
    sample_share = serializers.FloatField(required=False, min_value=0, max_value=1)
    audit_share = serializers.FloatField(required=False, min_value=0, max_value=1)
    link_queue = serializers.BooleanField(required=False)
    link_sample_share = serializers.FloatField(required=False, min_value=0, max_value=1)
    guidelines_revision = revision_field()
    settings_revision = revision_field()


class NewProject(serializers.Serializer[Any]):
    slug = serializers.CharField()
    name = serializers.CharField(required=False, max_length=200)
    language = serializers.ChoiceField(
        list(LANGUAGES), required=False, help_text="By default, that of the event types' names."
    )
    schema = serializers.JSONField(
        required=False, help_text="In the form of a project's `schema`. By default, the movie one."
    )
    schema_file = serializers.FileField(
        required=False, max_length=200, help_text="A schema, or labelled data to draw one from."
    )


def project_json(project: Project, role: str) -> dict[str, Any]:
    guidelines, chosen = editable(project, "guidelines"), editable(project, "settings")
    looks = keys_and_colours(project)
    changes = project.schema_changes.filter(version__lte=project.schema_version).order_by("version")
    return {
        **guidelines,
        **chosen,
        "slug": project.slug,
        "role": role,
        "schema": project.schema.to_json(),
        "schema_version": project.schema_version,
        "renames": list(changes.values("version", "types", "roles", "attributes")),
        "looks": looks,
        "guidelines_version": project.guidelines_version,
        "guidelines_revision": revision_of(guidelines),
        "settings_revision": revision_of(chosen),
        "looks_revision": revision_of(looks),
    }


def can_create_projects(user: User) -> bool:
    return user.is_superuser or active_members().filter(user=user, role=Role.ADMIN).exists()


def me_json(user: User) -> MeJson:
    members = active_members().filter(user=user).order_by("project__name")
    people = User.objects.order_by("pk") if settings.DEMO else User.objects.none()
    is_admin = can_create_projects(user)
    return {
        "id": user.pk,
        "name": user.username,
        "is_superuser": user.is_superuser,
        "can_create_projects": is_admin,
        "command": command_line() if is_admin else "",
        "former_projects": lost_access(user),
        "demo_people": list(people.values_list("username", flat=True)),
        "projects": [
            {"slug": slug, "name": name, "role": Role(role), "link_queue": link_queue}
            for slug, name, role, link_queue in members.values_list(
                "project__slug", "project__name", "role", "project__link_queue"
            )
        ],
    }


class Me(View):
    @documented({200: MeJson})
    def get(self, request: Request) -> Response:
        """Who you are, and your projects."""
        return Response(me_json(self.user))


class Projects(View):
    parser_classes = [JSONParser, MultiPartParser]

    @documented({201: ProjectJson}, body=NewProject)
    def post(self, request: Request) -> Response:
        """Make a project, by default with the movie schema, guidelines and templates."""
        if not can_create_projects(self.user):
            raise PermissionDenied("Only an admin can make a project.")
        given = checked(NewProject, request)
        if upload := given.pop("schema_file", None):
            given["schema"] = _uploaded_schema(upload)
        elif "schema" in given:
            given["schema"] = Schema.from_json(given["schema"])
        return Response(project_json(create_project(by=self.user, **given), Role.ADMIN), 201)


class OneProject(ProjectView):
    role = Role.ANNOTATOR

    @documented({200: ProjectJson})
    def get(self, request: Request, slug: str) -> Response:
        """The project's schema, guidelines and settings."""
        return Response(project_json(self.project, self.member.role))

    @documented({200: ProjectJson}, body=Settings)
    def patch(self, request: Request, slug: str) -> Response:
        """Change settings (admins)."""
        require(self.member, Role.ADMIN)
        change_settings(self.project, checked(Settings, request), by=self.user)
        return self.get(request, slug)

    @documented({204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Archive the project (admins). `scenemark project restore` brings it back."""
        require(self.member, Role.ADMIN)
        archive_project(self.project, by=self.user)
        return Response(status=204)


def _uploaded_schema(upload: "UploadedFile[bytes]") -> Schema:
    if (upload.size or 0) > MAX_SCHEMA_FILE_MIB * 2**20:
        raise InputError(
            f"The file is larger than {MAX_SCHEMA_FILE_MIB} MiB. Give its schema file, or run "
            f"this on the server: {command_line('project', 'create', 'SLUG', '--schema', 'FILE')}"
        )
    with TemporaryDirectory() as folder:
        path = Path(folder) / Path(upload.name or "schema.json").name
        with path.open("wb") as file:
            file.writelines(upload.chunks())
        return load_schema(path)
