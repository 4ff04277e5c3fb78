from typing import Any, TypedDict

from django.db import transaction
from django.http import FileResponse
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.datasets.files import keep_uploads, open_stored
from annotator.datasets.jobs import export_job, import_job, preview_job
from annotator.jobs.api import JobJson, job_json
from annotator.jobs.models import JobState
from annotator.labelling.blindness import note_labels_seen
from annotator.labelling.models import Label
from annotator.projects.access import ProjectView
from annotator.projects.log import record
from annotator.projects.models import Member
from annotator.web.api import checked, documented
from annotator.web.errors import ConflictError
from extraction.formats.reading import READERS
from extraction.formats.writing import WRITERS


class Overview(TypedDict):
    accepted: int
    import_formats: dict[str, str]
    export_formats: dict[str, str]


class Datasets(ProjectView):
    @documented({200: Overview})
    def get(self, request: Request, slug: str) -> Response:
        """How many labels an export would hold, and each format's name and title."""
        titles = {name: writer.title for name, writer in WRITERS.items()}
        accepted = Label.objects.to_count(self.project).count()
        return Response(Overview(accepted=accepted, import_formats=READERS, export_formats=titles))


class LabelUpload(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True, max_length=200), allow_empty=False
    )
    labels = serializers.ChoiceField(["accepted", "suggestions"])
    format = serializers.ChoiceField(list(READERS), default=None, allow_blank=True)


class LabelImports(ProjectView):
    parser_classes = (MultiPartParser,)

    @documented({202: JobJson}, body=LabelUpload)
    def post(self, request: Request, slug: str) -> Response:
        """Upload labelled files or a zip. The job's result is a preview; nothing changes yet."""
        given = checked(LabelUpload, request)
        job = preview_job.start(
            self.project,
            by=self.user,
            files=keep_uploads(given["files"]),
            accept=given["labels"] == "accepted",
            format=given["format"] or None,
        )
        return Response(job_json(job), 202)


class ConfirmImport(ProjectView):
    @documented({202: JobJson})
    @transaction.atomic
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Import the files of the preview job `id`. Asking twice gives the same job."""
        jobs = self.project.jobs
        preview = jobs.select_for_update().get(pk=id, kind=preview_job.name)
        if preview.state != JobState.DONE or (preview.result or {})["problem_count"]:
            raise ConflictError("Only a finished preview with no problems can be imported.")
        started = jobs.filter(kind=import_job.name, arguments__preview=id)
        job = started.exclude(state__in=(JobState.FAILED, JobState.CANCELLED)).first()
        job = job or import_job.start(self.project, by=self.user, preview=id, **preview.arguments)
        return Response(job_json(job), 202)


class ExportRequest(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(WRITERS), default="jsonl")


class Exports(ProjectView):
    @documented({202: JobJson}, body=ExportRequest)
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
