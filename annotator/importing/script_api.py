"""One script: how it was read, and the corrections to that."""

from collections import defaultdict
from typing import Any, TypedDict

from django.db.models import Count
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.paging import PageQuery, page_count
from annotator.core.revisions import revision_field, revision_of
from annotator.corpus.models import Script, Stage
from annotator.importing.corrections import correct_paragraph, paragraph_content
from annotator.importing.list_api import ScriptJson, scripts_json, shown_scripts
from annotator.importing.scripts import archive_script, delete_script
from annotator.labelling.stages import labelled
from annotator.projects.access import ProjectView
from extraction.screenplay.paragraphs import Kind

PAGE = 200  # paragraphs


class ScriptSceneJson(TypedDict):
    number: int
    heading: str
    place: str
    time_of_day: str
    page: int


class WholeScriptJson(ScriptJson):
    kinds: dict[str, int]
    outline: list[ScriptSceneJson]
    pages: int


class CutJson(TypedDict):
    start: int
    end: int
    labelled: bool
    repeat: bool


class ParagraphJson(TypedDict):
    id: int
    kind: Kind
    scene: int
    text: str
    sentences: list[CutJson]
    revision: str


class ScriptView(ProjectView):
    def script(self, id: int) -> Script:
        return shown_scripts(self.project).get(pk=id)


class ArchiveForm(serializers.Serializer[Any]):
    archived = serializers.BooleanField()


class OneScript(ScriptView):
    @documented({200: WholeScriptJson})
    def get(self, request: Request, slug: str, id: int) -> Response:
        """A script's scenes, and how many paragraphs it has of each kind."""
        script = self.script(id)
        kinds = dict(script.paragraphs.values_list("kind").annotate(Count("pk")))
        starts = dict(script.paragraphs.filter(kind=Kind.HEADING).values_list("scene", "position"))
        scenes = script.scenes.filter(number__gt=0).order_by("number")
        outline: list[ScriptSceneJson] = [
            {
                "number": scene.number,
                "heading": scene.heading,
                "place": scene.place,
                "time_of_day": scene.time_of_day,
                "page": starts.get(scene.pk, 0) // PAGE + 1,
            }
            for scene in scenes
        ]
        pages = page_count(sum(kinds.values()), PAGE)
        whole = {"kinds": kinds, "outline": outline, "pages": pages}
        return Response({**scripts_json([script])[0], **whole})

    @documented({204: None}, body=ArchiveForm)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Archive a script, or restore it."""
        archive_script(self.script(id), checked(ArchiveForm, request)["archived"], by=self.user)
        return Response(status=204)

    @documented({204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Delete a script that nobody has answered on."""
        delete_script(self.script(id), by=self.user)
        return Response(status=204)


class Paragraphs(ScriptView):
    @documented({200: list[ParagraphJson]}, query=PageQuery)
    def get(self, request: Request, slug: str, id: int) -> Response:
        """A page of paragraphs with their sentence cuts. It shows no answer and no suggestion."""
        script, first = self.script(id), (checked(PageQuery, request)["page"] - 1) * PAGE
        page = script.paragraphs.filter(position__gte=first, position__lt=first + PAGE)
        sentences = script.sentences.filter(paragraph__in=page).annotate(labelled=labelled())
        cuts: dict[int | None, list[CutJson]] = defaultdict(list)
        for sentence in sentences.order_by("start"):
            cuts[sentence.paragraph_id].append(
                {
                    "start": sentence.start,
                    "end": sentence.start + len(sentence.text),
                    "labelled": sentence.labelled,
                    "repeat": sentence.stage == Stage.DUPLICATE,
                }
            )
        rows = page.order_by("position").values_list("pk", "kind", "scene__number", "text")
        return Response(
            [
                {
                    "id": pk,
                    "kind": kind,
                    "scene": scene,
                    "text": text,
                    "sentences": cuts[pk],
                    "revision": revision_of(
                        paragraph_content(kind, text, (cut["start"] for cut in cuts[pk]))
                    ),
                }
                for pk, kind, scene, text in rows
            ]
        )


class CorrectionForm(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(list(Kind), required=False)
    starts = serializers.ListField(
        child=serializers.IntegerField(), max_length=5000, required=False
    )
    split_at = serializers.IntegerField(required=False)
    join = serializers.ChoiceField(["above"], required=False)
    revision = revision_field()


class OneParagraph(ScriptView):
    @documented({204: None}, body=CorrectionForm)
    def patch(self, request: Request, slug: str, id: int, paragraph: int) -> Response:
        """Change a paragraph's kind or where its sentences start, split it, or join it."""
        row, change = self.script(id).paragraphs.get(pk=paragraph), checked(CorrectionForm, request)
        revision = change.pop("revision", None)
        correct_paragraph(row, change, revision=revision, by=self.user)
        return Response(status=204)
