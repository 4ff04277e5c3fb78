from collections.abc import Iterator
from typing import TypedDict

from django.core.files import File

from annotator.browsing.sheet import COLUMNS, WRITERS, event_rows
from annotator.browsing.words import jobs  # noqa: F401 (workers look for job kinds here)
from annotator.core.files import keep
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from annotator.projects.versions import Translator
from extraction.events import Json
from extraction.formats.tables import Cells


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

    def rows() -> Iterator[Cells]:
        nonlocal count
        for done, film in enumerate(chosen):
            run.progress(done / len(chosen), f"Reading {film.title}")
            own = list(event_rows(film, translator, suggestions=given["suggestions"]))
            if any(row[-1] == "suggested" for row in own):
                with_suggestions.append(film.pk)
            count += len(own)
            yield from own

    name = f"{chosen[0].document if given['film'] else run.project.slug}-events.{given['format']}"
    with run.scratch() as scratch:
        WRITERS[given["format"]](path := scratch / "sheet", COLUMNS, rows())
        with path.open("rb") as file:
            stored = keep(File(file))
    return dict(
        SheetResultJson(name=name, stored=stored, events=count, suggested_in=with_suggestions)
    )
