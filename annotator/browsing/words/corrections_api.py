import json
from typing import Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.browsing.words import selection
from annotator.browsing.words.api import WordQuery
from annotator.browsing.words.concordance import WordSearch
from annotator.browsing.words.corrections_json import (
    PAGE,
    CorrectionJson,
    CorrectionPreviewJson,
    CorrectionsJson,
    corrections_json,
    preview_json,
)
from annotator.browsing.words.jobs import ReadExportJson, read_export_job
from annotator.core.api import checked, documented, row_id
from annotator.core.errors import ConflictError
from annotator.core.files import keep_upload, open_stored
from annotator.core.paging import PageQuery, on_page, page_count
from annotator.core.uploads import UploadParser
from annotator.importing.corrected_export import plan_import
from annotator.jobs.api import JobJson, job_json
from annotator.jobs.models import JobState
from annotator.labelling import corrections
from annotator.labelling.blindness import note_labels_seen, open_up
from annotator.labelling.guidance.versions import plan_recheck
from annotator.labelling.guidance.versions_api import version_field
from annotator.projects.access import ProjectView
from extraction.errors import InputError
from extraction.events import EventJson, events_to_json
from extraction.formats.reading import READERS
from extraction.quality.edits import ChangeRoles, ChangeType, Edit
from extraction.words import word_spans

# The fields that each action needs. The first four also take `uses` or `matching`.
NEEDS = {
    "change_type": ("type",),
    "change_roles": ("roles",),
    "remove_event": (),
    "audit": (),
    "edit": ("sentence", "events"),
    "import": ("upload",),
    "recheck": ("type", "guidelines_version"),
}


class SelectedUse(serializers.Serializer[Any]):
    sentence = row_id()
    position = serializers.IntegerField(min_value=0)
    type = serializers.CharField(allow_blank=True, max_length=100)
    role = serializers.CharField(allow_blank=True, max_length=100)
    revision = serializers.CharField(required=False, help_text="Of the label that you saw.")


class CorrectionForm(serializers.Serializer[Any]):
    action = serializers.ChoiceField(list(NEEDS))
    uses = serializers.ListField(child=SelectedUse(), required=False, max_length=2000)
    matching = WordQuery(required=False, help_text="Without `uses`, it selects all that match.")
    type = serializers.CharField(required=False, max_length=100)
    roles = serializers.DictField(
        child=serializers.CharField(allow_null=True, max_length=100),
        required=False,
        help_text="What each role becomes. Null removes its arguments.",
    )
    sentence = row_id(required=False)
    events = serializers.JSONField(required=False)
    schema_version = serializers.IntegerField(required=False, min_value=1)
    label_revision = serializers.CharField(required=False, help_text="Of the label that you edit.")
    guidelines_version = version_field(required=False, help_text="Recheck what is older than it.")
    upload = row_id(required=False, help_text="The job that read a corrected export.")


class PreviewForm(CorrectionForm, PageQuery):
    pass


class ApplyForm(CorrectionForm):
    reason = serializers.CharField(max_length=300, help_text="Annotators and auditors see it.")
    revision = serializers.CharField(help_text="The preview's. If it is stale, the answer is 409.")


class ExportUpload(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True, max_length=200), allow_empty=False
    )
    format = serializers.ChoiceField(list(READERS), default=None, allow_blank=True)


class EditableLabelJson(TypedDict):
    text: str
    words: list[tuple[int, int]]
    events: list[EventJson]
    schema_version: int
    revision: str


class PlanView(ProjectView):
    def plan(self, given: dict[str, Any]) -> tuple[corrections.Plan, Edit | None]:
        action, project = given["action"], self.project
        for name in set(NEEDS[action]).difference(given):
            raise InputError(f"The action {action!r} needs {name!r}.")
        if action == "import":
            return self._plan_import(given["upload"]), None
        if action == "recheck":
            return plan_recheck(project, given["type"], given["guidelines_version"]), None
        if action == "edit":
            versions = given.get("schema_version"), given.get("label_revision")
            return selection.plan_edit(project, given["sentence"], given["events"], *versions), None
        edit, matching = self._edit(given), given.get("matching", {})
        if "uses" in given:
            uses = [selection.Selected(**use) for use in given["uses"]]
        elif matching:
            uses = selection.all_matching(project, WordSearch(**matching))
        else:
            raise InputError(f"The action {action!r} needs 'uses' or 'matching'.")
        return selection.plan_selection(project, uses, edit, matching.get("q", "")), edit

    def _edit(self, given: dict[str, Any]) -> Edit | None:
        schema, action = self.project.schema, given["action"]
        if action == "change_type":
            return ChangeType(schema, given["type"], given.get("roles", {}))
        if action == "change_roles":
            return ChangeRoles(schema, given["roles"])
        return Edit(schema) if action == "remove_event" else None

    def _plan_import(self, id: int) -> corrections.Plan:
        job = self.project.jobs.get(pk=id, kind=read_export_job.name)
        if job.state != JobState.DONE or job.result is None:
            raise ConflictError("These files have not been read.")
        note_labels_seen(self.member)  # a row that changes nothing tells its label too
        with open_stored(job.result["stored"]) as file:
            plan = plan_import(self.project, json.load(file))
        if len(plan.changes) > selection.MOST_USES:
            raise InputError(
                f"These files change {len(plan.changes):,} labels. A page takes "
                f"{selection.MOST_USES:,} at once, and the command “correct” any number."
            )
        return plan


class Preview(PlanView):
    @documented({200: CorrectionPreviewJson}, body=PreviewForm)
    def post(self, request: Request, slug: str) -> Response:
        """What a correction would do. It changes no label."""
        given = checked(PreviewForm, request)
        plan, edit = self.plan(given)
        return Response(preview_json(self.member, plan, given["page"], edit))


class Corrections(PlanView):
    @documented({200: CorrectionsJson}, query=PageQuery)
    def get(self, request: Request, slug: str) -> Response:
        """The project's corrections, newest first."""
        page, own = checked(PageQuery, request)["page"], self.project.corrections
        shown = own.select_related("user").order_by("-pk")[on_page(page, PAGE)]
        return Response(
            {"pages": page_count(own.count(), PAGE), "corrections": corrections_json([*shown])}
        )

    @documented({201: CorrectionJson}, body=ApplyForm)
    def post(self, request: Request, slug: str) -> Response:
        """Apply the correction that you previewed."""
        given = checked(ApplyForm, request)
        plan, _ = self.plan(given)
        done = corrections.apply(plan, given["reason"], by=self.member, revision=given["revision"])
        return Response(corrections_json([done])[0], 201)


class Undo(ProjectView):
    @documented({201: CorrectionJson})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Undo a correction, except in labels that have changed since or are being checked."""
        done = corrections.undo(self.project.corrections.get(pk=id), by=self.member)
        return Response(corrections_json([done])[0], 201)


class ExportUploads(ProjectView):
    parser_classes = [UploadParser]

    @documented({202: JobJson}, body=ExportUpload, job_result=ReadExportJson)
    def post(self, request: Request, slug: str) -> Response:
        """Upload a corrected export. Once the job is done, preview it with the action `import`."""
        given = checked(ExportUpload, request)
        upload, format = keep_upload(given["files"]), given["format"] or None
        job = read_export_job.start(self.project, by=self.user, upload=upload, format=format)
        return Response(job_json(job), 202)


class EditableLabel(ProjectView):
    @documented({200: EditableLabelJson})
    def get(self, request: Request, slug: str, id: int) -> Response:
        """A sentence's accepted label, to correct in the editor. It comes with no suggestion."""
        label = selection.label_of(self.project, id)
        if label.obstacle or not open_up(self.member, [id]):
            raise ConflictError(f"{label.obstacle}, so its label cannot be edited now.")
        return Response(
            {
                "text": label.text,
                "words": word_spans(label.text),
                "events": events_to_json(label.events, label.text),
                "schema_version": self.project.schema_version,
                "revision": label.revision,
            }
        )
