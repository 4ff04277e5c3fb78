from typing import Any

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.browsing.jobs import SheetResultJson, sheet_job
from annotator.browsing.sheet import WRITERS
from annotator.core.api import checked, documented, row_id
from annotator.core.files import open_stored
from annotator.jobs.api import JobJson, job_json
from annotator.jobs.models import JobState
from annotator.labelling.blindness import note_labels_seen, note_suggestions_seen
from annotator.projects.access import ProjectView
from annotator.projects.log import record
from extraction.errors import InputError


class SheetRequest(serializers.Serializer[Any]):
    film = row_id(default=None, allow_null=True)
    format = serializers.ChoiceField(list(WRITERS), default="xlsx")
    table = serializers.ChoiceField(
        ["events", "edges"], default="events", help_text="`edges`: who acts on whom in one film."
    )
    suggestions = serializers.BooleanField(default=False)


class Sheets(ProjectView):
    @documented({202: JobJson}, body=SheetRequest, job_result=SheetResultJson)
    def post(self, request: Request, slug: str) -> Response:
        """Write the events of one film, or of all. When the job is done, fetch `sheets/ID`."""
        given = checked(SheetRequest, request)
        if given["film"]:
            self.project.films.get(pk=given["film"])
        elif given["table"] == "edges":
            raise InputError("An edge list is of one film, since two films may share a name.")
        return Response(job_json(sheet_job.start(self.project, by=self.user, **given)), 202)


class OneSheet(ProjectView):
    @documented({200: bytes})
    def get(self, request: Request, slug: str, id: int) -> FileResponse:
        """The sheet that the job `id` made. Fetching it counts as seeing what it holds."""
        made = self.project.jobs.get(pk=id, kind=sheet_job.name, state=JobState.DONE).result or {}
        file = open_stored(made["stored"])
        note_labels_seen(self.member)
        films = self.project.films.filter(pk__in=made["suggested_in"])
        note_suggestions_seen(self.member, films.values_list("pk", flat=True))
        record(self.project, "downloaded events", by=self.user, file=made["name"])
        return FileResponse(file, as_attachment=True, filename=made["name"])
