"""A film's events as rows of a sheet."""

from collections.abc import Iterator

from annotator.browsing.film_events import FilmEvents, status_of
from annotator.corpus.models import Film
from annotator.projects.versions import Translator
from extraction.formats.tables import Cells, write_csv_sheet, write_excel_sheet

COLUMNS = (
    *("film", "genre", "scene", "heading", "position", "percent", "text"),
    *("event", "trigger", "arguments", "characters", "confidence", "status"),
)
WRITERS = {"xlsx": write_excel_sheet, "csv": write_csv_sheet}


def event_rows(film: Film, translator: Translator, *, suggestions: bool) -> Iterator[Cells]:
    """The caller records who sees these rows."""
    story = FilmEvents(film, translator)
    story.add_events(story.labels(), suggestions=suggestions)
    for line in story.lines:
        number, heading = story.sections[line.section]
        scene: Cells = ["", ""] if number is None else [number, heading]
        for entry in line.entries:
            text, percent = entry.text, round(100 * entry.position / len(story.entries), 1)
            for event in entry.events:
                yield [
                    *(film.title, film.genre, *scene, entry.position, percent, text),
                    event.type,
                    text[slice(*event.trigger)],
                    "; ".join(f"{a.role}: {text[slice(*a.span)]}" for a in event.arguments),
                    "; ".join(story.characters_in(entry, event)),
                    "" if event.confidence is None else event.confidence,
                    status_of(entry),
                ]
