from datetime import datetime
from functools import lru_cache
from typing import Any, TypedDict

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.revisions import revision_field, revision_of
from annotator.corpus import models as corpus
from annotator.corpus.initial_stage import templates_of
from annotator.importing.screening.editing import (
    add_templates,
    change_template,
    delete_template,
    template_content,
)
from annotator.importing.screening.figures import TemplateFigures, Totals
from annotator.importing.screening.jobs import fingerprint, screen_project, start_screening
from annotator.importing.screening.models import Report
from annotator.importing.screening.proposals import Proposal
from annotator.importing.screening.searching import Found, search, training_sentences
from annotator.jobs.api import JobJson, job_json
from annotator.jobs.models import UNFINISHED
from annotator.labelling.blindness import note_labels_seen
from annotator.projects.access import ProjectView
from extraction.decoding import decode
from extraction.errors import InputError
from extraction.screening.files import format_templates, parse_templates
from extraction.screening.screen import Screen, Template

MAX_FILE_BYTES = 500_000


class TemplateJson(TypedDict):
    id: int
    type: str
    pattern: str
    revision: str


class MeasuredTemplate(TemplateJson):
    figures: TemplateFigures | None  # null until it has been screened as it now stands


class ScreeningReportJson(Totals):
    at: datetime
    proposals: int


class TemplatesJson(TypedDict):
    templates: list[MeasuredTemplate]
    report: ScreeningReportJson | None
    stale: bool
    job: int | None


class TemplateForm(serializers.Serializer[Any]):
    type = serializers.CharField()
    pattern = serializers.CharField()


class TemplateChangeForm(TemplateForm):
    revision = revision_field()


class PatternForm(serializers.Serializer[Any]):
    pattern = serializers.CharField()
    after = serializers.IntegerField(default=0, min_value=0, max_value=2**62)


class TemplateFileForm(serializers.Serializer[Any]):
    file = serializers.FileField()


def _template_json(row: corpus.Template | Template) -> TemplateJson:
    revision = revision_of(template_content(row.type, row.pattern))
    assert row.id is not None
    return {"id": row.id, "type": row.type, "pattern": row.pattern, "revision": revision}


@lru_cache(maxsize=2)  # a search goes on over many requests, and a used Screen is twice as fast
def _screen_for(pattern: str) -> Screen:
    return Screen([Template("", pattern)])


class Templates(ProjectView):
    @documented({200: TemplatesJson})
    def get(self, request: Request, slug: str) -> Response:
        """The templates with their latest figures. When `stale`, post to `templates/screen`."""
        jobs = self.project.jobs.filter(kind=screen_project.name, state__in=UNFINISHED)
        # The job is read first: one that ends meanwhile then shows, and the page looks again.
        job = jobs.values_list("pk", flat=True).last()
        templates = templates_of(self.project)
        report = Report.objects.filter(project=self.project).first()
        measured = {Template(*t): own for *t, own in report.figures["templates"]} if report else {}
        totals = report and {
            **report.figures["totals"],
            "at": report.at,
            "proposals": len(report.proposals),
        }
        return Response(
            {
                "templates": [{**_template_json(t), "figures": measured.get(t)} for t in templates],
                "report": totals,
                "stale": not report or report.fingerprint != fingerprint(self.project, templates),
                "job": job,
            }
        )

    @documented({201: TemplateJson}, body=TemplateForm)
    def post(self, request: Request, slug: str) -> Response:
        """Add a template, and screen the project again in the background."""
        template = Template(**checked(TemplateForm, request))
        [row] = add_templates(self.project, [template], by=self.user)
        return Response(_template_json(row), 201)


class OneTemplate(ProjectView):
    @documented({200: TemplateJson}, body=TemplateChangeForm)
    def put(self, request: Request, slug: str, id: int) -> Response:
        """Change a template, and screen the project again in the background."""
        form = checked(TemplateChangeForm, request)
        template, revision = Template(form["type"], form["pattern"]), form.get("revision")
        row = change_template(self.project, id, template, revision=revision, by=self.user)
        return Response(_template_json(row))

    @documented({204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Delete a template. Sentences that anyone has begun stay where they are."""
        delete_template(self.project, id, by=self.user)
        return Response(status=204)


class TryPattern(ProjectView):
    @documented({200: Found}, body=PatternForm)
    def post(self, request: Request, slug: str) -> Response:
        """Match a pattern against a stretch of the training films' sentences. Nothing is stored."""
        form = checked(PatternForm, request)
        screen = _screen_for(form["pattern"])
        return Response(search(training_sentences(self.project), screen, form["after"]))


class ScreenAgain(ProjectView):
    @documented({202: JobJson})
    def post(self, request: Request, slug: str) -> Response:
        """Screen every sentence again, and count the figures afresh."""
        return Response(job_json(start_screening(self.project, by=self.user)), 202)


class Proposals(ProjectView):
    @documented({200: list[Proposal]})
    def post(self, request: Request, slug: str) -> Response:
        """Show the proposed templates. This counts as seeing the accepted labels."""
        report = Report.objects.filter(project=self.project).first()
        if not (report and report.proposals):
            return Response([])
        note_labels_seen(self.member)
        return Response(report.proposals)


class TemplateFile(ProjectView):
    parser_classes = [MultiPartParser]

    @documented({200: bytes})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The templates as a text file, for another project or `scenemark screen --templates`."""
        order = list(self.project.schema.event_types)
        templates = sorted(templates_of(self.project), key=lambda t: order.index(t.type))
        return HttpResponse(
            format_templates(templates),
            content_type="text/plain; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="{slug}-templates.txt"'},
        )

    @documented({201: list[TemplateJson]}, body=TemplateFileForm)
    def post(self, request: Request, slug: str) -> Response:
        """Add every template in a text file, or none."""
        file = checked(TemplateFileForm, request)["file"]
        if file.size > MAX_FILE_BYTES:
            raise InputError(f"A templates file may have at most {MAX_FILE_BYTES:,} bytes.")
        templates = parse_templates(decode(file.read(), file.name))
        rows = add_templates(self.project, templates, by=self.user)
        return Response(list(map(_template_json, rows)), 201)
