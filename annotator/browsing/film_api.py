from typing import TypedDict

from django.db.models import Count, Exists, OuterRef, Q
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.browsing.reader import ReaderJson, ReaderOptions, open_film, read_film
from annotator.core.api import checked, documented, row_id
from annotator.core.paging import PageQuery, on_page, page_count
from annotator.core.searching import containing
from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Film, Sentence, Visibility
from annotator.corpus.splits import split_counts
from annotator.importing.list_api import FilmDetailsJson, film_json
from annotator.labelling.blindness import note_suggestions_seen
from annotator.labelling.models import Queue
from annotator.projects.access import ProjectView
from annotator.projects.log import record
from extraction.characters.page import FilmPageJson, page_data

FILMS = 25  # on a page
SEARCHED = ("title", "document", "genre", "split")


class FilmQuery(PageQuery):
    q = serializers.CharField(allow_blank=True, max_length=200, default="")


class ReaderQuery(PageQuery):
    type = serializers.CharField(required=False, max_length=100)
    character = serializers.CharField(required=False, max_length=100)
    scene = serializers.IntegerField(required=False, min_value=0)
    sentence = row_id(required=False)


class FilmJson(FilmDetailsJson):
    sentences: int
    accepted: int
    waiting: int


class FilmsJson(TypedDict):
    total: int
    pages: int
    films: list[FilmJson]
    splits: dict[str, int]  # how many films each has


class Films(ProjectView):
    @documented({200: FilmsJson}, query=FilmQuery)
    def get(self, request: Request, slug: str) -> Response:
        """The films by title. `q` looks in titles, genres and splits."""
        given = checked(FilmQuery, request)
        live = Sentence.objects.filter(visibility=Visibility.LIVE)
        films = self.project.films.filter(
            Exists(live.filter(film=OuterRef("pk"))),
            Q(*(containing(field, given["q"]) for field in SEARCHED), _connector=Q.OR),
        )
        page = list(films.order_by("title", "pk")[on_page(given["page"], FILMS)])
        tallies = (
            live.filter(film__in=page)
            .values_list("film")
            .annotate(
                Count("pk"),
                Count("label"),
                waiting=Count("pk", filter=Q(stage__in=set(Queue.values) - {Queue.AUDIT})),
                files=Count("script", distinct=True),
                in_scripts=Count("paragraph"),
            )
        )
        counts, total = {pk: rest for pk, *rest in tallies}, films.count()
        listed = [_film_json(film, *counts[film.pk]) for film in page if film.pk in counts]
        pages, splits = page_count(total, FILMS), split_counts(self.project.films.all())
        return Response(FilmsJson(total=total, pages=pages, films=listed, splits=splits))


def _film_json(
    film: Film, rows: int, accepted: int, waiting: int, files: int, in_scripts: int
) -> FilmJson:
    return {
        **film_json(film),
        # Other files may hold the sentences of a script again.
        "sentences": len(FilmText(film).entries) if in_scripts and files > 1 else rows,
        "accepted": accepted,
        "waiting": waiting,
    }


class OneFilm(ProjectView):
    @documented({200: ReaderJson}, query=ReaderQuery)
    def get(self, request: Request, slug: str, id: int) -> Response:
        """A film's events by scene, its characters, and a page of its script."""
        options = ReaderOptions(**checked(ReaderQuery, request))
        return Response(read_film(self.member, self.project.films.get(pk=id), options))


class Interactions(ProjectView):
    @documented({200: FilmPageJson})
    def get(self, request: Request, slug: str, id: int) -> Response:
        """Who acts on whom in a film, with the sentences behind each count."""
        text, _ = open_film(self.member, self.project.films.get(pk=id))
        sentences, scenes = list(text.linked_sentences()), len(text.sections)
        return Response(page_data(text.film.title, sentences, text.schema, scenes))


class ShowSuggestions(ProjectView):
    @documented({204: None})
    def post(self, request: Request, slug: str, id: int) -> Response:
        """Show this film's suggestions from now on. You give up annotating it unassisted."""
        film = self.project.films.get(pk=id)
        note_suggestions_seen(self.member, [film.pk])
        record(self.project, "chose to see a film's suggestions", by=self.user, film=film.title)
        return Response(status=204)
