from typing import Any, TypedDict
from uuid import uuid4

from django.core import signing
from django.db import transaction
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core import files
from annotator.core.api import checked, documented
from annotator.core.errors import ConflictError
from annotator.core.parsers import JSONParser
from annotator.jobs.api import JobJson, job_json
from annotator.learning.state import lock_state
from annotator.learning.transfer.importing import check_same_schema, import_job, origin_of
from annotator.learning.transfer.origins import Origin, copyable
from annotator.projects.access import ProjectView
from extraction.errors import InputError
from extraction.events import Json
from extraction.prediction import untrusted
from extraction.training.recipe import MODELS

MOST_OFFERED = 200


class CopyableModel(TypedDict):
    project: str  # its slug
    project_name: str
    version: int
    live: bool


class ModelPreview(TypedDict):
    token: str  # to confirm with
    name: str
    title: str
    encoder: str
    types: dict[str, str | None]  # the model's names, each with the project's or null
    roles: dict[str, str | None]
    event_types: dict[str, list[str]]  # the model's, with their roles


class ModelOriginForm(serializers.Serializer[Any]):
    file = serializers.FileField(required=False, max_length=200, help_text="A saved model's zip.")
    project = serializers.SlugField(required=False, help_text="Or a project to copy from.")
    version = serializers.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


class ModelNamesForm(serializers.Serializer[Any]):
    token = serializers.CharField()
    types = serializers.DictField(
        child=serializers.CharField(allow_null=True, trim_whitespace=False),
        default=dict,
        help_text="Changes to the preview's map. Null leaves a name out.",
    )
    roles = serializers.DictField(
        child=serializers.CharField(allow_null=True, trim_whitespace=False), default=dict
    )


class ModelImportView(ProjectView):
    @property
    def salt(self) -> str:
        """A preview serves the one person who asked for it, in the one project."""
        return f"model import {self.project.pk} {self.user.pk}"


class ModelImports(ModelImportView):
    parser_classes = [JSONParser, MultiPartParser]

    @documented({200: list[CopyableModel]})
    def get(self, request: Request, slug: str) -> Response:
        """The models that you can copy: those of the other projects that you are an admin of."""
        rows = copyable(self.user, self.project).order_by("project__name", "project", "-version")
        columns = ("project__slug", "project__name", "version", "pk", "project__learning__live")
        return Response(
            [
                CopyableModel(project=slug, project_name=name, version=version, live=pk == live)
                for slug, name, version, pk, live in rows.values_list(*columns)[:MOST_OFFERED]
            ]
        )

    @documented({200: ModelPreview}, body=ModelOriginForm)
    def post(self, request: Request, slug: str) -> Response:
        """Show how the names of an uploaded model, or another project's, would map."""
        form = checked(ModelOriginForm, request)
        if file := form.get("file"):
            with untrusted.opened(file, file.name) as folder:
                preview = self.preview(Origin(file.name, folder))
            file.seek(0)
            given = {"upload": files.keep(file), "name": file.name}
        elif "project" in form and "version" in form:
            own = copyable(self.user, self.project)
            given = {"copy": own.get(project__slug=form["project"], version=form["version"]).pk}
            with origin_of(given, self.project, self.user, with_weights=False) as origin:
                preview = self.preview(origin)
        else:
            raise InputError("Send a saved model's zip as `file`, or a `project` and a `version`.")
        given |= {"schema_version": self.project.schema_version, "preview": uuid4().hex}
        return Response({**preview, "token": signing.dumps(given, salt=self.salt)})

    def preview(self, origin: Origin) -> Json:
        config, names = untrusted.describe(origin.folder), origin.proposal(self.project)
        return {
            "name": origin.name,
            "title": MODELS[config.model].title,
            "encoder": config.encoder,
            "types": names.types,
            "roles": names.roles,
            "event_types": config.schema.event_types,
        }


class ConfirmModelImport(ModelImportView):
    @documented({202: JobJson}, body=ModelNamesForm)
    def post(self, request: Request, slug: str) -> Response:
        """Import the previewed model, in a job. Confirming twice gives the same job."""
        form = checked(ModelNamesForm, request)
        try:
            given = signing.loads(form.pop("token"), salt=self.salt, max_age=files.KEPT_FOR)
        except signing.BadSignature:
            raise ConflictError("This preview has expired. Choose the model again.") from None
        earlier = self.project.jobs.filter(
            kind=import_job.name, arguments__preview=given["preview"]
        )
        if not earlier.exists():
            check_same_schema(self.project, given["schema_version"])
            with origin_of(given, self.project, self.user, with_weights=False) as origin:
                origin.proposal(self.project).changed(**form)
        with transaction.atomic():
            lock_state(self.project)
            job = earlier.first() or import_job.start(self.project, by=self.user, **given, **form)
        return Response(job_json(job), 202)
