"""A scene as the Link page gets it. Sending it counts as showing its accepted labels."""

from collections import Counter
from typing import TypedDict

from annotator.corpus.film_text import Entry
from annotator.labelling.blindness import reveal
from annotator.labelling.linking.answers import shows_proposals
from annotator.labelling.linking.film_events import FilmEvents
from annotator.labelling.linking.layer import names_in, overlay, people_in, with_names
from annotator.labelling.linking.leases import Desk
from annotator.labelling.linking.models import LinkAssignment, Purpose
from annotator.labelling.linking.scenes import waiting_scenes
from annotator.labelling.models import State
from extraction.characters.roles import person_roles
from extraction.events import Event, EventJson, Span, events_to_json

CONTEXT = 30  # lines around those to link, which may reach back into earlier scenes
NUMBERED = 9  # characters, each with a digit


class LinkSentenceJson(TypedDict):
    id: int
    line: int  # its index in `lines`
    start: int  # in that line
    text: str
    events: list[EventJson]
    # By "START-END" of an argument or a trigger: whom it may mean or involve, likeliest first.
    candidates: dict[str, list[str]]


class LinkLineJson(TypedDict):
    kind: str
    text: str
    number: int | None  # of its scene
    heading: str


class LinkSceneJson(TypedDict):
    id: int
    purpose: Purpose
    state: State
    revision: int
    last_key: str
    schema_version: int
    film: str
    film_id: int
    number: int | None  # of the first scene, where short ones come together
    heading: str
    scenes: int
    waiting: int  # scenes of this film
    proposals: bool
    lines: list[LinkLineJson]
    sentences: list[LinkSentenceJson]
    person_roles: dict[str, list[str]]  # by event type
    people: list[str]  # the likeliest in this scene
    cast: list[str]


def scene_json(desk: Desk, assignment: LinkAssignment) -> LinkSceneJson:
    text, entries = desk.text(assignment.film_id), desk.to_link(assignment)
    reveal(desk.member, {entry.labelled_in for entry in entries})
    ids, proposals = {entry.id for entry in entries}, shows_proposals(desk.project, assignment)
    placed = [(n, e) for n, line in enumerate(text.lines) for e in line.entries if e.id in ids]
    events = {entry.id: _events(text, assignment, n, entry, proposals) for n, entry in placed}
    sections = list(dict.fromkeys(text.lines[n].section for n, _ in placed))
    shown = _lines_around(text, [n for n, _ in placed])
    number, heading = text.sections[sections[0]] if sections else (None, "")
    linked = Counter(name for each in events.values() for name in names_in(each))
    present = [name for section in sections for name in text.reading.resolver.present(section)]
    cast = list(dict.fromkeys((*text.reading.cast.characters, *linked)))
    likely = [*linked, *_by_mentions(text, placed, present)] if proposals else present
    return {
        "id": assignment.pk,
        "purpose": Purpose(assignment.purpose),
        "state": State(assignment.state),
        "revision": assignment.revision,
        "last_key": assignment.last_key,
        "schema_version": desk.project.schema_version,
        "film": text.film.title,
        "film_id": text.film.pk,
        "number": number,
        "heading": heading,
        "scenes": len(sections),
        "waiting": len(waiting_scenes(text)),
        "proposals": proposals,
        "lines": [_line_json(text, index) for index in shown],
        "sentences": [
            {
                "id": entry.id,
                "line": shown.index(index),
                "start": entry.start,
                "text": entry.text,
                "events": events_to_json(events[entry.id], entry.text),
                "candidates": _candidates(text, index, entry) if proposals else {},
            }
            for index, entry in placed
        ],
        "person_roles": {t: list(person_roles(text.schema, t)) for t in text.schema.event_types},
        "people": list(dict.fromkeys((*likely, *cast)))[:NUMBERED],
        "cast": cast,
    }


def _events(
    text: FilmEvents, assignment: LinkAssignment, line: int, entry: Entry, proposals: bool
) -> tuple[Event, ...]:
    if assignment.purpose != Purpose.COMPARE:
        return text.linked(line, entry)
    events = text.proposed(line, entry) if proposals else entry.events
    if answer := assignment.answer:
        own = text.translator.events(answer.events.get(str(entry.id), ()), answer.schema_version)
        events = overlay(events, with_names(own, text.reading.name_now), text.schema)
    return events


def _candidates(text: FilmEvents, line: int, entry: Entry) -> dict[str, list[str]]:
    if text.reading.is_too_long:
        return {}
    resolver, element = text.reading.resolver, text.reading.element_of[line]
    spans = {a.span for event in entry.events for a in people_in(event, text.schema)}
    return {
        f"{start}-{end}": list(
            resolver.candidates(element, Span(entry.start + start, entry.start + end))
        )
        for start, end in sorted(spans | {event.trigger for event in entry.events})
    }


def _by_mentions(
    text: FilmEvents, placed: list[tuple[int, Entry]], present: list[str]
) -> list[str]:
    """Those present, with the ones who are most often a candidate first."""
    lists = (names for n, entry in placed for names in _candidates(text, n, entry).values())
    times = Counter(name for names in lists for name in names)
    return sorted(present, key=lambda name: -times[name])


def _lines_around(text: FilmEvents, own: list[int]) -> list[int]:
    """From some lines before the first to the end of the scene, or some lines after the last."""
    if not own:
        return []
    section = text.lines[own[-1]].section
    near = range(max(own[0] - CONTEXT, 0), min(own[-1] + CONTEXT, len(text.lines)))
    return [index for index in near if text.lines[index].section <= section]


def _line_json(text: FilmEvents, index: int) -> LinkLineJson:
    line = text.lines[index]
    number, heading = text.sections[line.section]
    return {"kind": line.kind, "text": line.text, "number": number, "heading": heading}
