"""What the film reader shows: a timeline, the characters, and one page of the script."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import TypedDict

from annotator.browsing.films import Entry, Line, Reading
from annotator.browsing.showing import open_up, shown
from annotator.corpus.models import Film
from annotator.labelling.models import FilmView, Suggestion
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from extraction.events import EventJson

LINES = 120  # on a page


@dataclass(frozen=True)
class Wanted:
    type: str = ""
    character: str = ""
    page: int = 1
    scene: int | None = None  # an index into `scenes`; it picks the page
    sentence: int | None = None  # as does this


class SceneJson(TypedDict):
    number: int | None
    heading: str
    accepted: dict[str, int]  # events by type
    suggested: dict[str, int]


class PieceJson(TypedDict):
    id: int | None  # null: text between sentences
    text: str
    events: list[EventJson]
    suggested: bool


class LineJson(TypedDict):
    scene: int
    kind: str
    pieces: list[PieceJson]


class CharacterJson(TypedDict):
    name: str
    aliases: list[str]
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
    page: int
    pages: int
    lines: list[LineJson]


def read_film(member: Member, film: Film, wanted: Wanted) -> ReaderJson:
    reading = Reading(film, Translator(member.project))
    labels = reading.labels()
    opened = open_up(member, labels)
    chosen = FilmView.objects.filter(film=film, user=member.user_id).exists()
    reading.add_events({pk: labels[pk] for pk in opened}, suggestions=chosen)
    scenes = [SceneJson(**s._asdict(), accepted={}, suggested={}) for s in reading.sections]  # type: ignore[typeddict-item]
    appearances = _narrow(reading, wanted)
    for line in reading.lines:
        for entry in line.entries:
            counts = scenes[line.section]["suggested" if entry.suggested else "accepted"]
            for event in entry.events:
                counts[event.type] = counts.get(event.type, 0) + 1
    lines = reading.lines
    if wanted.type or wanted.character:
        lines = [line for line in lines if any(entry.events for entry in line.entries)]
    pages = max(1, -(-len(lines) // LINES))
    page = wanted.page
    if wanted.scene is not None:
        page = sum(line.section < wanted.scene for line in lines) // LINES + 1
    for place, line in enumerate(lines if wanted.sentence else ()):
        if any(entry.id == wanted.sentence for entry in line.entries):
            page = place // LINES + 1
    page = min(page, pages)
    hidden = not chosen and Suggestion.objects.filter(sentence__film=film).exists()
    return {
        "id": film.pk,
        "title": film.title,
        "genre": film.genre,
        "split": film.split,
        "sentences": len(reading.entries),
        "sealed": len(labels) - len(opened),
        "suggestions_hidden": hidden,
        "scenes": scenes,
        "characters": _characters(reading, appearances),
        "page": page,
        "pages": pages,
        "lines": [_line_json(line) for line in lines[(page - 1) * LINES : page * LINES]],
    }


def _narrow(reading: Reading, wanted: Wanted) -> Counter[str]:
    """Drop the events that were not asked for. Returns how many of them all each character has."""
    appearances: Counter[str] = Counter()
    for entry in reading.entries:
        kept = []
        for event in entry.events:
            names = reading.characters_in(entry, event)
            appearances.update(names)
            if wanted.type in ("", event.type) and wanted.character in ("", *names):
                kept.append(event)
        entry.events = tuple(kept)
    return appearances


def _characters(reading: Reading, appearances: Counter[str]) -> list[CharacterJson]:
    cast, aliases = reading.cast, defaultdict(list)
    for name, character in sorted(cast.aliases.items()):
        aliases[character].append(name)
    names = sorted(cast.speeches, key=lambda name: (-appearances[name], -cast.speeches[name], name))
    return [
        CharacterJson(name=n, aliases=aliases[n], speeches=cast.speeches[n], events=appearances[n])
        for n in names
    ]


def _line_json(line: Line) -> LineJson:
    pieces, end = [], 0
    for entry in line.entries:
        pieces += [_between(line.text[end : entry.start]), _sentence(entry)]
        end = entry.start + len(entry.text)
    pieces.append(_between(line.text[end:]))
    return {"scene": line.section, "kind": line.kind, "pieces": [p for p in pieces if p["text"]]}


def _between(text: str) -> PieceJson:
    return {"id": None, "text": text, "events": [], "suggested": False}


def _sentence(entry: Entry) -> PieceJson:
    events = shown(entry.events, entry.text)
    return {"id": entry.id, "text": entry.text, "events": events, "suggested": entry.suggested}
