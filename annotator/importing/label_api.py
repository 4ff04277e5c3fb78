from typing import Any

from django.db import transaction
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.errors import ConflictError
from annotator.core.files import keep_upload
from annotator.core.uploads import UploadParser
from annotator.importing.jobs import import_job, preview_job
from annotator.importing.label_attributes import PreviewWithOfferJson
from annotator.importing.label_report import LabelImportJson
from annotator.jobs.api import JobJson, job_json
from annotator.jobs.models import JobState
from annotator.projects.access import ProjectView
from extraction.formats.reading import READERS


class LabelUpload(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True, max_length=200), allow_empty=False
    )
    labels = serializers.ChoiceField(["accepted", "suggestions"])
    format = serializers.ChoiceField(list(READERS), default=None, allow_blank=True)


class LabelImports(ProjectView):
    parser_classes = [UploadParser]

    @documented({202: JobJson}, body=LabelUpload, job_result=PreviewWithOfferJson)
    def post(self, request: Request, slug: str) -> Response:
        """Upload labelled files or a zip. The job's result is a preview; nothing changes yet."""
        given = checked(LabelUpload, request)
        job = preview_job.start(
            self.project,
            by=self.user,
            files=keep_upload(given["files"]),
            accept=given["labels"] == "accepted",
            format=given["format"] or None,
        )
        return Response(job_json(job), 202)


class ConfirmImport(ProjectView):
    @documented({202: JobJson}, job_result=LabelImportJson)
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
