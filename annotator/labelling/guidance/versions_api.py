from datetime import datetime
from typing import Any, TypedDict

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.labelling.guidance.diff import PassageJson, changed_passages
from annotator.labelling.guidance.models import GuidelinesVersion
from annotator.labelling.guidance.versions import mark_read, told_of, version_of
from annotator.projects.access import ProjectView
from annotator.projects.models import Role


def version_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**31 - 1, **options)


class VersionRange(serializers.Serializer[Any]):
    since = version_field(required=False, help_text="By default, the last that you were told of.")
    until = version_field(required=False, help_text="By default, the newest.")


class ReadVersion(serializers.Serializer[Any]):
    version = version_field()


class GuidelinesVersionJson(TypedDict):
    number: int
    summary: str
    person: str | None
    at: datetime


class GuidelinesChangesJson(TypedDict):
    since: int
    until: int
    versions: list[GuidelinesVersionJson]  # those that made the changes, newest first
    passages: list[PassageJson]


def _versions_json(versions: QuerySet[GuidelinesVersion]) -> list[GuidelinesVersionJson]:
    rows = versions.order_by("-number").values_list("number", "summary", "user__username", "at")
    return [
        {"number": number, "summary": summary, "person": person, "at": at}
        for number, summary, person, at in rows
    ]


class Versions(ProjectView):
    role = Role.ANNOTATOR

    @documented({200: list[GuidelinesVersionJson]})
    def get(self, request: Request, slug: str) -> Response:
        """The versions of the guidelines, newest first."""
        return Response(_versions_json(self.project.guidelines_versions.all()))


class Changes(ProjectView):
    role = Role.ANNOTATOR

    @documented({200: GuidelinesChangesJson}, query=VersionRange)
    def get(self, request: Request, slug: str) -> Response:
        """What changed from one version of the guidelines to another."""
        given, project = checked(VersionRange, request), self.project
        since = given.get("since", told_of(self.member))
        until = given.get("until", project.guidelines_version)
        before, after = version_of(project, since), version_of(project, until)
        between = project.guidelines_versions.filter(number__gt=since, number__lte=until)
        return Response(
            {
                "since": since,
                "until": until,
                "versions": _versions_json(between),
                "passages": changed_passages(before.text, after.text),
            }
        )


class Read(ProjectView):
    role = Role.ANNOTATOR

    @documented({204: None}, body=ReadVersion)
    def put(self, request: Request, slug: str) -> Response:
        """Say that you have read the changes up to this version."""
        mark_read(self.member, checked(ReadVersion, request)["version"])
        return Response(status=204)
