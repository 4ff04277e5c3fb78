"""The one validator for text and events that come from outside."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from extraction.errors import InputError
from extraction.events import Argument, Event, Span

if TYPE_CHECKING:
    from extraction.schema import Schema

MAX_TEXT_LENGTH = 20_000
MAX_EVENTS = 200
MAX_ARGUMENTS = 200

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def check_text(text: str, what: str = "The text", limit: int = MAX_TEXT_LENGTH) -> None:
    """Refuse text that a database or an export could not hold."""
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {limit:,}.")
    if found := _UNSTORABLE.search(text):
        cause = "a NUL character" if found[0] == "\x00" else "half an emoji (a lone surrogate)"
        raise InputError(f"{what} holds {cause} at offset {found.start()}.")


def parse_events(raw: object, text: str, schema: "Schema | None" = None) -> tuple[Event, ...]:
    """Check native JSON events against their text, and drop exact repeats."""
    events = []
    for number, item in enumerate(_items(raw, "events", MAX_EVENTS), 1):
        try:
            events.append(_event(item, text))
        except InputError as error:
            raise InputError(f"Event {number}: {error}") from None
    if schema is not None:
        check_schema(events, schema)
    return tuple(dict.fromkeys(events))


def check_schema(events: Iterable[Event], schema: "Schema") -> None:
    for event in events:
        roles = schema.event_types.get(event.type)
        if roles is None:
            raise InputError(f"The schema has no event type {event.type!r}.")
        for argument in event.arguments:
            if argument.role not in roles:
                allowed = ", ".join(roles) or "none"
                raise InputError(
                    f"The type {event.type!r} does not allow the role {argument.role!r} "
                    f"(it allows: {allowed})."
                )


def _event(raw: dict[str, object], text: str) -> Event:
    name = _name(raw, "type")
    trigger = _span(raw.get("trigger"), text, "the trigger")
    arguments = []
    for item in _items(raw.get("arguments", []), "arguments", MAX_ARGUMENTS):
        role = _name(item, "role")
        arguments.append(Argument(role, _span(item, text, f"the {role}"), _confidence(item)))
    return Event(name, trigger, tuple(dict.fromkeys(arguments)), _confidence(raw))


def _items(raw: object, what: str, limit: int) -> list[dict[str, object]]:
    if not isinstance(raw, list) or not all(isinstance(item, dict) for item in raw):
        raise InputError(f"'{what}' must be a list of objects.")
    if len(raw) > limit:
        raise InputError(f"There are {len(raw):,} {what}; the limit is {limit}.")
    return raw


def _name(raw: dict[str, object], key: str) -> str:
    name = raw.get(key)
    if not isinstance(name, str) or not name:
        raise InputError(f"'{key}' is missing or is not text.")
    check_text(name, f"'{key}'", 200)
    return name


def _span(raw: object, text: str, what: str) -> Span:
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
    return Span(start, end)


def _confidence(raw: dict[str, object]) -> float | None:
    value = raw.get("confidence")
    if value is None:
        return None
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError("'confidence' must be a number from 0 to 1.")
    return float(value)
