import zipfile
from typing import Any, TypedDict

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.files import open_stored
from annotator.jobs.api import JobJson, job_json
from annotator.projects.access import ProjectView
from annotator.releases.export_api import ExportRequest, ExportResultJson, send_labels
from annotator.releases.freezing import check_release
from annotator.releases.jobs import compare_job, convert_job, release_job
from annotator.releases.models import ReleaseJson
from annotator.releases.reading import ComparisonJson, check_convertible, release_named
from extraction.releases.layout import CARD


class CardJson(TypedDict):
    markdown: str


class NewRelease(serializers.Serializer[Any]):
    name = serializers.CharField()
    text = serializers.BooleanField(default=True, help_text="False: offsets and hashes only.")
    answers = serializers.BooleanField(default=False, help_text="Add each person's answers.")


class Releases(ProjectView):
    @documented({200: list[ReleaseJson]})
    def get(self, request: Request, slug: str) -> Response:
        """The project's releases, newest first."""
        return Response([release.to_json() for release in self.project.releases.order_by("-pk")])

    @documented({202: JobJson}, body=NewRelease)
    def post(self, request: Request, slug: str) -> Response:
        """Freeze the accepted labels as a named release."""
        given = checked(NewRelease, request)
        check_release(self.project, given["name"])
        return Response(job_json(release_job.start(self.project, by=self.user, **given)), 202)


class ReleaseFile(ProjectView):
    @documented({200: bytes})
    def get(self, request: Request, slug: str, name: str) -> FileResponse:
        """The release's zip: the same bytes every time."""
        release = self.project.releases.get(name=name)
        return send_labels(self.member, release.file, f"{release.title}.zip")


class ReleaseCard(ProjectView):
    @documented({200: CardJson})
    def get(self, request: Request, slug: str, name: str) -> Response:
        """The release's dataset card."""
        release = self.project.releases.get(name=name)
        with open_stored(release.file) as file, zipfile.ZipFile(file) as archive:
            return Response(CardJson(markdown=archive.read(f"{release.title}/{CARD}").decode()))


class ReleaseExports(ProjectView):
    @documented({202: JobJson}, body=ExportRequest, job_result=ExportResultJson)
    def post(self, request: Request, slug: str, name: str) -> Response:
        """Write the release in another format. When the job is done, fetch `downloads/ID`."""
        check_convertible(self.project.releases.get(name=name))
        given = checked(ExportRequest, request)
        job = convert_job.start(self.project, by=self.user, name=name, **given)
        return Response(job_json(job), 202)


class TwoReleases(serializers.Serializer[Any]):
    before = serializers.CharField(max_length=50)
    after = serializers.CharField(max_length=50)


class Comparisons(ProjectView):
    @documented({202: JobJson}, body=TwoReleases, job_result=ComparisonJson)
    def post(self, request: Request, slug: str) -> Response:
        """Compare two releases. When the job is done, `downloads/ID` gives the comparison."""
        given = checked(TwoReleases, request)
        for name in given.values():
            release_named(self.project, name)
        return Response(job_json(compare_job.start(self.project, by=self.user, **given)), 202)
