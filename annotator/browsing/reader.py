"""What the film reader shows: a timeline, the characters, and one page of the script."""

from collections import Counter
from dataclasses import dataclass
from typing import TypedDict

from rest_framework.exceptions import NotFound

from annotator.core.paging import on_page, page_count
from annotator.core.revisions import revision_of
from annotator.corpus.film_text import Entry, Line
from annotator.corpus.models import Film, Visibility
from annotator.labelling.blindness import has_seen_suggestions, open_up
from annotator.labelling.linking.film_events import FilmEvents, LinkState, status_of
from annotator.labelling.linking.layer import names_in
from annotator.labelling.models import Suggestion
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from extraction.events import EventJson, events_to_json

LINES = 120  # on a page


@dataclass(frozen=True)
class ReaderOptions:
    type: str = ""
    character: str = ""
    page: int = 1
    scene: int | None = None  # an index into `scenes`; it picks the page
    sentence: int | None = None  # as does this


class SceneJson(TypedDict):
    number: int | None
    heading: str
    accepted: dict[str, int]  # events by type
    repeated: dict[str, int]  # in repeats of a text that is labelled elsewhere
    suggested: dict[str, int]


class SegmentJson(TypedDict):
    id: int | None  # null: text between sentences
    text: str
    events: list[EventJson]
    suggested: bool
    links: LinkState | None  # null: no role of its events holds a person


class LineJson(TypedDict):
    scene: int
    kind: str
    pieces: list[SegmentJson]


class CharacterJson(TypedDict):
    name: str
    aliases: list[str]  # the other forms of the name
    speeches: int
    events: int


class ReaderJson(TypedDict):
    id: int
    title: str
    genre: str
    split: str
    sentences: int
    sealed: int  # labels that are hidden because their sentences were sent back
    suggestions_hidden: bool
    scenes: list[SceneJson]
    characters: list[CharacterJson]
    cast_edits: dict[str, str]  # what an admin made each form mean; empty for nobody
    cast_revision: str
    too_long_to_link: bool
    page: int
    pages: int
    lines: list[LineJson]


def open_film(member: Member, film: Film) -> tuple[FilmEvents, int]:
    """The film with the linked events that this person may see, and how many labels are sealed."""
    text = FilmEvents(film, Translator(member.project))
    if not text.lines and film.sentences.filter(visibility=Visibility.ARCHIVED).exists():
        raise NotFound(f"{film.title} is archived. Restore its script on the Scripts page.")
    labels = text.labels()
    opened = open_up(member, labels)
    chosen = has_seen_suggestions(member, film.pk)
    text.add_events({pk: labels[pk] for pk in opened}, suggestions=chosen)
    text.add_links()
    return text, len(labels) - len(opened)


def read_film(member: Member, film: Film, options: ReaderOptions) -> ReaderJson:
    text, sealed = open_film(member, film)
    scenes = [
        SceneJson(number=number, heading=heading, accepted={}, repeated={}, suggested={})
        for number, heading in text.sections
    ]
    appearances = _filter_events(text, options)
    for line in text.lines:
        for entry in line.entries:
            counts = scenes[line.section][status_of(entry)]
            for event in entry.events:
                counts[event.type] = counts.get(event.type, 0) + 1
    lines = text.lines
    if options.type or options.character:
        lines = [line for line in lines if any(entry.events for entry in line.entries)]
    pages = max(1, page_count(len(lines), LINES))
    page = options.page
    if options.scene is not None:
        page = sum(line.section < options.scene for line in lines) // LINES + 1
    for place, line in enumerate(lines if options.sentence else ()):
        if any(entry.id == options.sentence for entry in line.entries):
            page = place // LINES + 1
    page = min(page, pages)
    chosen = has_seen_suggestions(member, film.pk)
    hidden = not chosen and Suggestion.objects.filter(sentence__film=film).exists()
    return {
        "id": film.pk,
        "title": film.title,
        "genre": film.genre,
        "split": film.split,
        "sentences": len(text.entries),
        "sealed": sealed,
        "suggestions_hidden": hidden,
        "scenes": scenes,
        "characters": _characters(text, appearances),
        "cast_edits": text.reading.edits,
        "cast_revision": revision_of(text.reading.edits),
        "too_long_to_link": text.reading.is_too_long,
        "page": page,
        "pages": pages,
        "lines": [_line_json(text, line) for line in lines[on_page(page, LINES)]],
    }


def _filter_events(text: FilmEvents, options: ReaderOptions) -> Counter[str]:
    """Drop the events that were not asked for. Return each character's events before that."""
    appearances: Counter[str] = Counter()
    for entry in text.entries:
        kept = []
        for event in entry.events:
            names = names_in([event])
            appearances.update(names)
            if options.type in ("", event.type) and options.character in ("", *names):
                kept.append(event)
        entry.events = tuple(kept)
    return appearances


def _characters(text: FilmEvents, appearances: Counter[str]) -> list[CharacterJson]:
    """The cast, and anyone whom only a confirmed link names."""
    cast = text.reading.cast.characters
    listed = [
        CharacterJson(
            name=name,
            aliases=sorted(set(cast[name].forms) - {name}) if name in cast else [],
            speeches=cast[name].speeches if name in cast else 0,
            events=appearances[name],
        )
        for name in {*cast, *appearances}
    ]
    return sorted(listed, key=lambda each: (-each["events"], -each["speeches"], each["name"]))


def _line_json(text: FilmEvents, line: Line) -> LineJson:
    pieces, end = [], 0
    for entry in line.entries:
        pieces += [_between(line.text[end : entry.start]), _sentence(text, entry)]
        end = entry.start + len(entry.text)
    pieces.append(_between(line.text[end:]))
    return {"scene": line.section, "kind": line.kind, "pieces": [p for p in pieces if p["text"]]}


def _between(text: str) -> SegmentJson:
    return {"id": None, "text": text, "events": [], "suggested": False, "links": None}


def _sentence(text: FilmEvents, entry: Entry) -> SegmentJson:
    return {
        "id": entry.id,
        "text": entry.text,
        "events": events_to_json(entry.events, entry.text),
        "suggested": entry.suggested,
        "links": text.link_state(entry),
    }
