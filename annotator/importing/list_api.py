"""The project's scripts and films."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core.api import checked, documented
from annotator.core.paging import PageQuery
from annotator.core.revisions import revision_field, revision_of
from annotator.core.searching import containing
from annotator.corpus.models import Film, Scene, Script, Sentence, Split, Visibility
from annotator.importing.films import edit_film, film_content
from annotator.projects.access import ProjectView
from annotator.projects.models import Project

PAGE = 50


class FilmDetailsJson(TypedDict):
    id: int
    document: str
    title: str
    genre: str
    split: Split
    revision: str


class ScriptJson(TypedDict):
    id: int
    name: str
    film: FilmDetailsJson | None
    archived: bool
    created_at: datetime
    scenes: int
    sentences: int


class ScriptsJson(TypedDict):
    scripts: list[ScriptJson]
    total: int
    pages: int


def shown_scripts(project: Project) -> QuerySet[Script]:
    return project.scripts.exclude(visibility=Visibility.IMPORTING).select_related("film")


def film_json(film: Film) -> FilmDetailsJson:
    return {
        "id": film.pk,
        "document": film.document,
        "title": film.title,
        "genre": film.genre,
        "split": Split(film.split),
        "revision": revision_of(film_content(film)),
    }


def scripts_json(scripts: Sequence[Script]) -> list[ScriptJson]:
    scenes = _counts(Scene.objects.filter(number__gt=0), scripts)
    sentences = _counts(_sentences(), scripts)
    return [
        {
            "id": script.pk,
            "name": script.name,
            "film": film_json(script.film) if script.film else None,
            "archived": script.visibility == Visibility.ARCHIVED,
            "created_at": script.created_at,
            "scenes": scenes.get(script.pk, 0),
            "sentences": sentences.get(script.pk, 0),
        }
        for script in scripts
    ]


def _sentences() -> QuerySet[Sentence]:
    return Sentence.objects.exclude(visibility=Visibility.REMOVED)


def _counts(rows: QuerySet[Any], scripts: Sequence[Script]) -> dict[int, int]:
    return dict(rows.filter(script__in=scripts).values_list("script").annotate(Count("pk")))


class ListQuery(PageQuery):
    search = serializers.CharField(max_length=200, default="", allow_blank=True)


def _mentions(words: str, *fields: str) -> Q:
    return Q(*(containing(field, words) for field in fields), _connector=Q.OR)


class Scripts(ProjectView):
    @documented({200: ScriptsJson}, query=ListQuery)
    def get(self, request: Request, slug: str) -> Response:
        """The imported files, newest first."""
        query = checked(ListQuery, request)
        wanted = _mentions(query["search"], "name", "film__title", "film__genre")
        pages = Paginator(shown_scripts(self.project).filter(wanted).order_by("-pk"), PAGE)
        scripts = scripts_json(list(pages.get_page(query["page"])))
        return Response({"scripts": scripts, "total": pages.count, "pages": pages.num_pages})


class FilmForm(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=300, required=False)
    genre = serializers.CharField(max_length=100, required=False, allow_blank=True)
    split = serializers.ChoiceField(Split.values, required=False)
    revision = revision_field()


class OneFilm(ProjectView):
    @documented({200: FilmDetailsJson}, body=FilmForm)
    def patch(self, request: Request, slug: str, id: int) -> Response:
        """Change a film's title or genre or, until it has labels, its split."""
        form = checked(FilmForm, request)
        film, revision = self.project.films.get(pk=id), form.pop("revision", None)
        edit_film(film, form, revision=revision, by=self.user)
        return Response(film_json(film))
