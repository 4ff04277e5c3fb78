from typing import Any, TypedDict

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.files import open_stored
from annotator.jobs.api import JobJson, job_json
from annotator.labelling.blindness import note_labels_seen
from annotator.labelling.models import Label
from annotator.projects.access import ProjectView
from annotator.projects.log import record
from annotator.projects.models import Member
from annotator.releases.jobs import export_job
from extraction.formats.reading import READERS
from extraction.formats.report import LossJson
from extraction.formats.writing import WRITERS


class DatasetsJson(TypedDict):
    accepted: int
    import_formats: dict[str, str]
    export_formats: dict[str, str]


class Datasets(ProjectView):
    @documented({200: DatasetsJson})
    def get(self, request: Request, slug: str) -> Response:
        """How many labels an export would hold, and each format's name and title."""
        titles = {name: writer.title for name, writer in WRITERS.items()}
        accepted = Label.objects.to_count(self.project).count()
        return Response(
            DatasetsJson(accepted=accepted, import_formats=READERS, export_formats=titles)
        )


class ExportResultJson(TypedDict):
    sentences: dict[str, int]  # by split
    losses: list[LossJson]


class ExportRequest(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(WRITERS), default="jsonl")


class Exports(ProjectView):
    @documented({202: JobJson}, body=ExportRequest, job_result=ExportResultJson)
    def post(self, request: Request, slug: str) -> Response:
        """Write the accepted labels. When the job is done, fetch `downloads/ID`."""
        job = export_job.start(self.project, by=self.user, **checked(ExportRequest, request))
        return Response(job_json(job), 202)


class Download(ProjectView):
    @documented({200: bytes})
    def get(self, request: Request, slug: str, id: int) -> FileResponse:
        """The file that the job `id` made. It is kept for a day."""
        if not (made := (self.project.jobs.get(pk=id).result or {}).get("download")):
            raise NotFound("This job has made no file.")
        return send_labels(self.member, made["stored"], made["name"])


def send_labels(member: Member, stored: str, name: str) -> FileResponse:
    note_labels_seen(member)
    record(member.project, "downloaded labels", by=member.user, file=name)
    return FileResponse(open_stored(stored), as_attachment=True, filename=name)
