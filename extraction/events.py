"""Spans, arguments, events and sentences. Offsets count code points, end exclusive."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Json = dict[str, Any]

SPLITS = ("train", "dev", "test")


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def to_json(self, text: str) -> Json:
        return {"start": self.start, "end": self.end, "text": text[self.start : self.end]}


@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    span: Span
    confidence: float | None = field(default=None, compare=False)

    def to_json(self, text: str) -> Json:
        return {"role": self.role, **self.span.to_json(text), **_confidence(self.confidence)}


@dataclass(frozen=True, slots=True)
class Event:
    """Equal when type, trigger and the set of arguments are, whatever their order or confidence."""

    type: str
    trigger: Span
    arguments: tuple[Argument, ...] = field(default=(), compare=False)
    confidence: float | None = field(default=None, compare=False)
    _argument_set: frozenset[Argument] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_argument_set", frozenset(self.arguments))

    def to_json(self, text: str) -> Json:
        return {
            "type": self.type,
            "trigger": self.trigger.to_json(text),
            "arguments": [argument.to_json(text) for argument in self.arguments],
            **_confidence(self.confidence),
        }


@dataclass(frozen=True, slots=True)
class Sentence:
    """One line of the native format. `extra` keeps the keys that the format does not define."""

    id: str
    document: str
    text: str
    events: tuple[Event, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def to_json(self) -> Json:
        known = {"id": self.id, "document": self.document, "text": self.text}
        return {**known, **self.extra, "events": events_to_json(self.events, self.text)}


def events_to_json(events: Iterable[Event], text: str) -> list[Json]:
    return [event.to_json(text) for event in events]


def events_from_json(events: Iterable[Json]) -> tuple[Event, ...]:
    """Load events that were checked when stored. Anything from outside goes to `parse_events`."""
    return tuple(
        Event(
            event["type"],
            _span(event["trigger"]),
            tuple(Argument(a["role"], _span(a), a.get("confidence")) for a in event["arguments"]),
            event.get("confidence"),
        )
        for event in events
    )


def same_events(first: Iterable[Event], second: Iterable[Event]) -> bool:
    return set(first) == set(second)


def without_confidence(events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(
        Event(event.type, event.trigger, tuple(Argument(a.role, a.span) for a in event.arguments))
        for event in events
    )


def _span(raw: Json) -> Span:
    return Span(raw["start"], raw["end"])


def _confidence(value: float | None) -> Json:
    return {} if value is None else {"confidence": round(value, 4)}
