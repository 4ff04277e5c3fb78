from typing import Any

from django.db import transaction
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.files import keep_upload
from annotator.core.uploads import UploadParser
from annotator.corpus.models import Split
from annotator.importing.jobs import import_upload
from annotator.importing.models import Report, ReportJson
from annotator.jobs.api import JobJson, job_json
from annotator.projects.access import ProjectView


class UploadForm(serializers.Serializer[Any]):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    title = serializers.CharField(max_length=300, default="", allow_blank=True)
    genre = serializers.CharField(max_length=100, default="", allow_blank=True)
    split = serializers.ChoiceField(Split.values, default="", allow_blank=True)
    skip_screening = serializers.BooleanField(default=False)


class Upload(ProjectView):
    parser_classes = [UploadParser]

    @documented({202: JobJson}, body=UploadForm)
    def post(self, request: Request, slug: str) -> Response:
        """Import scripts, sentences, zips of them and a sheet of titles, in a job."""
        form = checked(UploadForm, request)
        upload, skip_screening = keep_upload(form.pop("files")), form.pop("skip_screening")
        with transaction.atomic():
            job = import_upload.start(
                self.project,
                by=self.user,
                upload=upload,
                details=form,
                skip_screening=skip_screening,
            )
        return Response(job_json(job), 202)


class Reports(ProjectView):
    @documented({200: list[ReportJson]})
    def get(self, request: Request, slug: str, id: int) -> Response:
        """What became of each file of an import job so far."""
        reports = Report.objects.filter(job=self.project.jobs.get(pk=id)).order_by("position")
        return Response([report.to_json() for report in reports])
