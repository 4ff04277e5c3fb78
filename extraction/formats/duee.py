"""DuEE: JSON Lines whose labels are a start offset and the words themselves."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from extraction.events import Event, Json, Sentence
from extraction.formats.entries import Context, Entry, other_keys
from extraction.formats.records import json_line, need, objects, write_lines
from extraction.formats.report import Report
from extraction.formats.spellings import attributes_in
from extraction.schema import Schema

SCHEMA_FILE = "event_schema.json"
_KEYS = {"event_list"}


def read(record: Json, context: Context) -> Iterator[Entry]:
    events = []
    for event in objects(record, "event_list"):
        arguments = []
        for argument in objects(event, "arguments"):
            arguments.append({"role": argument.get("role"), **_span(argument, "argument")})
            if argument.get("alias"):
                context.lose("argument's aliases left out")
        known = {"type": event.get("event_type"), "trigger": _span(event, "trigger")}
        events.append({**known, "arguments": arguments, "attributes": attributes_in(event)})
    names = {"id": record.get("id"), "document": record.get("document") or record.get("id")}
    raw = {**other_keys(record, _KEYS), **names, "text": record.get("text"), "events": events}
    yield Entry(raw, settled="event_list" in record)


def read_type(record: Json) -> tuple[str, list[str]]:
    """One line of DuEE's schema file: an event type and its roles."""
    roles = [need(role, "role", str) for role in objects(record, "role_list")]
    return need(record, "event_type", str), roles


def write(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    write_lines(folder / f"{split}.json", (json_line(_record(s, report)) for s in sentences))


def write_schema(folder: Path, schema: Schema) -> None:
    records = (
        {"event_type": name, "role_list": [{"role": role} for role in roles], "class": _class(name)}
        for name, roles in schema.event_types.items()
    )
    write_lines(folder / SCHEMA_FILE, map(json_line, records))


def _span(label: Json, key: str) -> Json:
    start, words = need(label, f"{key}_start_index", int), need(label, key, str)
    return {"start": start, "end": start + len(words), "text": words}


def _record(sentence: Sentence, report: Report) -> Json:
    for _ in _KEYS & sentence.extra.keys():
        report.lose("extra key left out, because the format uses its name", sentence.id)
    return {
        "text": sentence.text,
        "id": sentence.id,
        "document": sentence.document,
        **other_keys(dict(sentence.extra), _KEYS),
        "event_list": [_event(event, sentence.text) for event in sentence.events],
    }


def _event(event: Event, text: str) -> Json:
    return {
        "event_type": event.type,
        "trigger": text[slice(*event.trigger)],
        "trigger_start_index": event.trigger.start,
        "arguments": [
            {
                "argument_start_index": argument.span.start,
                "role": argument.role,
                "argument": text[slice(*argument.span)],
                "alias": [],
            }
            for argument in event.arguments
        ],
        "class": _class(event.type),
        **({"attributes": dict(event.attributes)} if event.attributes else {}),
    }


def _class(event_type: str) -> str:
    return event_type.partition("-")[0]
