"""A film's events as rows of a sheet."""

from collections import deque
from collections.abc import Iterator, Sequence

from annotator.core.pools import process_pool
from annotator.corpus.models import Film
from annotator.labelling.linking.film_events import FilmEvents, status_of
from annotator.labelling.linking.layer import names_in
from annotator.projects.versions import Translator
from extraction.characters.roles import person_roles
from extraction.characters.tables import attribute_cells, character_cell
from extraction.formats.tables import Cells, write_csv_sheet, write_excel_sheet
from extraction.schema import Schema

COLUMNS = (
    *("film", "genre", "scene", "heading", "position", "percent", "text"),
    *("event", "trigger", "arguments", "characters", "confidence", "status"),
)
WRITERS = {"xlsx": write_excel_sheet, "csv": write_csv_sheet}
FEWEST_FILMS = 4  # that repay the start of other processes
PROCESSES = 6  # more would only wait for the rows to be written


def columns_of(schema: Schema) -> list[str]:
    characters = (f"{role} character" for role in _people(schema))
    return [*COLUMNS, *characters, "implied roles", "links", *schema.attributes]


def linked_films(
    films: Sequence[Film], translator: Translator, *, suggestions: bool
) -> Iterator[FilmEvents]:
    """Other processes read the next few films' characters. The caller records who sees events."""
    pool = process_pool(PROCESSES) if len(films) >= FEWEST_FILMS else None
    coming, begun = deque(films), deque[FilmEvents]()
    try:
        while coming or begun:
            while coming and len(begun) <= PROCESSES:
                begun.append(story := FilmEvents(coming.popleft(), translator))
                story.add_events(story.labels(), suggestions=suggestions)
                if pool and any(entry.events for entry in story.entries):
                    story.reading.begin(pool)
            begun[0].add_links()
            yield begun.popleft()
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def event_rows(story: FilmEvents) -> Iterator[Cells]:
    film, people = story.film, _people(story.schema)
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
                    "; ".join(names_in([event])),
                    "" if event.confidence is None else event.confidence,
                    status_of(entry),
                    *(character_cell(event, role) for role in people),
                    "; ".join(dict.fromkeys(each.role for each in event.implied or ())),
                    story.link_state(entry) or "",
                    *attribute_cells(event, story.schema),
                ]


def _people(schema: Schema) -> list[str]:
    roles = {role for type in schema.event_types for role in person_roles(schema, type)}
    return [role for role in schema.roles if role in roles]
