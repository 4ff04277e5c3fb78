"""Check events that come from outside against their sentence's text and a schema."""

import unicodedata
from collections.abc import Iterable, Iterator

from extraction.errors import InputError
from extraction.events import (
    ArgumentJson,
    Event,
    EventJson,
    ImpliedJson,
    Json,
    SpanJson,
    without_repeats,
)
from extraction.schema import Schema
from extraction.text import check_text

MAX_EVENTS = 200
MAX_ARGUMENTS = 200
MAX_MARKED_TEXT = 200_000  # of all spans together, since files and pages quote each one


def parse_events(
    raw: object, text: str, schema: Schema | None = None, *, strict: bool = False
) -> tuple[Event, ...]:
    """Check native JSON events, and drop exact repeats. `strict` also refuses unknown keys."""
    events, marked = [], 0
    for number, item in enumerate(_items(raw, "events", MAX_EVENTS), 1):
        try:
            event = _event(item, text)
            for key in unknown_keys(item) if strict else ():
                raise InputError(f"the key {key[:40]!r} is not known.")
        except InputError as error:
            raise InputError(f"Event {number}: {error}") from None
        marked += sum(span.end - span.start for span in event.spans())
        if marked > MAX_MARKED_TEXT:
            raise InputError(
                "The triggers and arguments of one sentence add up to more than the limit of "
                f"{MAX_MARKED_TEXT:,} characters."
            )
        events.append(event)
    return without_repeats(events) if schema is None else check_schema(events, schema)


def unknown_keys(event: Json) -> Iterator[str]:
    """The keys that loading this well-formed event would leave out."""
    arguments = ((argument, ArgumentJson) for argument in event.get("arguments", ()))
    implied = ((each, ImpliedJson) for each in event.get("implied") or ())
    for part, shape in ((event, EventJson), (event["trigger"], SpanJson), *arguments, *implied):
        yield from (key for key in part if key not in shape.__annotations__)


def check_schema(events: Iterable[Event], schema: Schema) -> tuple[Event, ...]:
    """Refuse what the schema lacks. Returns the events without default values and repeats."""
    checked = []
    for event in events:
        roles = schema.event_types.get(event.type)
        if roles is None:
            raise InputError(f"The schema has no event type {event.type!r}.")
        for role in (*(a.role for a in event.arguments), *(i.role for i in event.implied or ())):
            if role not in roles:
                allowed = ", ".join(roles) or "none"
                raise InputError(
                    f"The type {event.type!r} does not allow the role {role!r} "
                    f"(it allows: {allowed})."
                )
        _check_attributes(event, schema)
        checked.append(schema.with_known_attributes(event))
    return without_repeats(checked)


def _check_attributes(event: Event, schema: Schema) -> None:
    for name, value in event.attributes or ():
        if name not in schema.attributes:
            raise InputError(f"The schema has no attribute {name!r}.")
        if value not in (values := schema.attributes[name]):
            raise InputError(
                f"The attribute {name!r} has no value {value!r} (it has: {', '.join(values)})."
            )
        if value != values[0] and name not in schema.attributes_of(event.type):
            raise InputError(f"The attribute {name!r} does not apply to the type {event.type!r}.")


def _event(raw: Json, text: str) -> Event:
    _name(raw, "type")
    _check_span(raw.get("trigger"), text, "the trigger")
    for item in _items(raw.get("arguments", []), "arguments", MAX_ARGUMENTS):
        _check_span(item, text, f"the {_name(item, 'role')}")
    return Event.from_json(raw)


def _items(raw: object, what: str, limit: int) -> list[Json]:
    if not isinstance(raw, list) or not all(isinstance(item, dict) for item in raw):
        raise InputError(f"'{what}' must be a list of objects.")
    if len(raw) > limit:
        raise InputError(f"There are {len(raw):,} {what}; the limit is {limit}.")
    return raw


def _name(raw: Json, key: str) -> str:
    name = raw.get(key)
    if not isinstance(name, str) or not name:
        raise InputError(f"'{key}' is missing or is not text.")
    check_text(name, f"'{key}'", 200)
    return name


def _check_span(raw: object, text: str, what: str) -> None:
    if not isinstance(raw, dict):
        raise InputError(f"{what} must be an object with 'start' and 'end'.")
    start, end = raw.get("start"), raw.get("end")
    if type(start) is not int or type(end) is not int:
        raise InputError(f"{what} needs whole-number offsets 'start' and 'end'.")
    where = f"{what} has the offsets {start}-{end}"
    if not 0 <= start < end <= len(text):
        raise InputError(f"{where}, which are not a span of the text's {len(text)} characters.")
    words = text[start:end]
    if raw.get("text") not in (None, words):
        raise InputError(f"{where}, which cut {words!r}, but its text is {raw['text']!r}.")
    if words.isspace():
        raise InputError(f"{where}, which cut only white space.")
    if any(0 < edge < len(text) and unicodedata.combining(text[edge]) for edge in (start, end)):
        raise InputError(f"{where}, which part a letter from its accent.")
