from collections.abc import Iterator
from typing import TypedDict

from django.core.files import File

from annotator.browsing.sheet import WRITERS, columns_of, event_rows, linked_films
from annotator.browsing.words import jobs  # noqa: F401 (workers look for job kinds here)
from annotator.core.files import keep
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from annotator.labelling.linking.film_events import FilmEvents
from annotator.projects.versions import Translator
from extraction.characters.tables import edge_table
from extraction.events import Json


class SheetResultJson(TypedDict):
    name: str
    stored: str
    events: int
    suggested_in: list[int]  # the films whose suggestions it holds


@job_kind("sheet of events", JobQueue.LIGHT)
def sheet_job(run: Run) -> Json:
    given, films = run.arguments, run.project.films.order_by("title", "pk")
    chosen = list(films.filter(pk=given["film"]) if given["film"] else films)
    translator, count = Translator(run.project), 0
    with_suggestions = []

    def stories() -> Iterator[FilmEvents]:
        nonlocal count
        linked = linked_films(chosen, translator, suggestions=given["suggestions"])
        for done, story in enumerate(linked):
            run.progress(done / len(chosen), f"Reading {story.film.title}")
            if any(entry.suggested and entry.events for entry in story.entries):
                with_suggestions.append(story.film.pk)
            count += sum(len(entry.events) for entry in story.entries)
            yield story

    table, schema = given.get("table", "events"), run.project.schema
    if table == "edges":
        columns, rows = edge_table(
            (s for each in stories() for s in each.linked_sentences()), schema
        )
    else:
        columns, rows = columns_of(schema), (row for each in stories() for row in event_rows(each))
    name = f"{chosen[0].document if given['film'] else run.project.slug}-{table}.{given['format']}"
    with run.scratch() as scratch:
        WRITERS[given["format"]](path := scratch / "sheet", columns, rows)
        with path.open("rb") as file:
            stored = keep(File(file))
    return dict(
        SheetResultJson(name=name, stored=stored, events=count, suggested_in=with_suggestions)
    )
