"""The film page: its data, which the app serves too, and the page as one file.

`drawing/film.js` draws the data, in the app and in the file alike.
"""

import base64
import hashlib
import html
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypedDict

from extraction.attributes import in_words
from extraction.characters.interactions import LinkedSentence, characters_in, pairs_of
from extraction.characters.roles import acting_role, person_roles
from extraction.events import Event
from extraction.schema import Schema

DRAWING = Path(__file__).with_name("drawing")


class ParticipantJson(TypedDict):
    role: str
    character: str
    acts: bool
    implied: bool


class FilmEventJson(TypedDict):
    type: str
    values: list[str]  # of its attributes, in words, without the defaults
    negated: bool
    start: int  # of the trigger
    end: int
    participants: list[ParticipantJson]
    pairs: list[list[str]]  # each an actor and a target


class FilmSentenceJson(TypedDict):
    id: str
    scene: int
    heading: str
    text: str
    confirmed: bool
    suggested: bool
    events: list[FilmEventJson]


class FilmPageJson(TypedDict):
    title: str
    scenes: int
    types: list[str]
    events: int  # with or without a character
    sentences: list[FilmSentenceJson]  # those with a character in an event


def page_data(
    title: str, sentences: Iterable[LinkedSentence], schema: Schema, scenes: int
) -> FilmPageJson:
    data = FilmPageJson(
        title=title, scenes=scenes, types=list(schema.event_types), events=0, sentences=[]
    )
    for sentence in sentences:
        data["events"] += len(sentence.events)
        events = (_event_json(event, schema) for event in sentence.events)
        if linked := [event for event in events if event["participants"]]:
            data["sentences"].append(
                FilmSentenceJson(
                    id=sentence.id,
                    scene=sentence.scene,
                    heading=sentence.heading,
                    text=sentence.text,
                    confirmed=sentence.confirmed,
                    suggested=sentence.suggested,
                    events=linked,
                )
            )
    return data


def page_html(data: FilmPageJson) -> str:
    """A page that fetches nothing, and whose policy lets only our own script run."""
    script = _read("film.js") + _read("offline.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    title = html.escape(data["title"])
    embedded = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}: who does what to whom</title>
<style>{_read("offline.css")}{_read("film.css")}</style>
<main>
<h1>{title}</h1>
<noscript>This page needs JavaScript to draw the film.</noscript>
<div id="film"></div>
</main>
<script type="application/json" id="data">{embedded}</script>
<script type="module">{script}</script>
</html>
"""


def _read(name: str) -> str:
    return (DRAWING / name).read_text("utf-8")


def _event_json(event: Event, schema: Schema) -> FilmEventJson:
    return FilmEventJson(
        type=event.type,
        values=list(map(in_words, event.attributes or ())),
        negated=schema.is_negated(event),
        start=event.trigger.start,
        end=event.trigger.end,
        participants=list(_participants(event, schema)),
        pairs=[list(pair) for pair in pairs_of(event, schema)],
    )


def _participants(event: Event, schema: Schema) -> Iterator[ParticipantJson]:
    acting = acting_role(schema, event.type)
    for role in person_roles(schema, event.type):
        named = {name for a in event.arguments if a.role == role for name in a.who}
        for name in characters_in(event, role):
            yield ParticipantJson(
                role=role, character=name, acts=role == acting, implied=name not in named
            )
