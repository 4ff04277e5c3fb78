"""The one definition of spans, arguments, events and sentences, and of their JSON.

Offsets count code points, end exclusive. To give events or arguments a new field, declare it
with `_optional` in the class, and name its key in the class's JSON type. Other modules change an
event with its methods or `dataclasses.replace`, which carry every field over.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, NotRequired, Self, TypedDict, cast

from extraction.errors import InputError

Json = dict[str, Any]

SPLITS = ("train", "dev", "test")


class SpanJson(TypedDict):
    start: int
    end: int
    text: NotRequired[str]


class ArgumentJson(SpanJson):
    role: str
    confidence: NotRequired[float]


class EventJson(TypedDict):
    type: str
    trigger: SpanJson
    arguments: list[ArgumentJson]
    confidence: NotRequired[float]


def _optional(load: Callable[[Any], Any], dump: Callable[[Any], Any], *, compare: bool) -> Any:
    """A field that is None unless given, and that JSON then leaves out.

    `load` checks a JSON value and returns a hashable one, and `dump` turns that back into JSON.
    `compare` says whether two answers that differ only in this field disagree.
    """
    return field(default=None, compare=compare, metadata={"load": load, "dump": dump})


def _load_confidence(value: object) -> float:
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise InputError("'confidence' must be a number from 0 to 1.")
    return float(value)


def _dump_confidence(value: float) -> float:
    return round(value, 4)


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def to_json(self, text: str | None = None) -> SpanJson:
        if text is None:
            return {"start": self.start, "end": self.end}
        return {"start": self.start, "end": self.end, "text": text[self.start : self.end]}

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Self:
        return cls(raw["start"], raw["end"])


@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    span: Span
    confidence: float | None = _optional(_load_confidence, _dump_confidence, compare=False)

    def to_json(self, text: str | None = None) -> ArgumentJson:
        return cast(ArgumentJson, {"role": self.role, **self.span.to_json(text), **_dumped(self)})

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Self:
        return cls(raw["role"], Span.from_json(raw), **_loaded(cls, raw))


@dataclass(frozen=True, slots=True)
class Event:
    """Equal when type, trigger and the set of arguments are, whatever their order or confidence."""

    type: str
    trigger: Span
    arguments: tuple[Argument, ...] = field(default=(), compare=False)
    confidence: float | None = _optional(_load_confidence, _dump_confidence, compare=False)
    _argument_set: frozenset[Argument] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_argument_set", frozenset(self.arguments))

    def to_json(self, text: str | None = None) -> EventJson:
        """With the sentence's `text`, each span also quotes its words."""
        arguments = [argument.to_json(text) for argument in self.arguments]
        known = {"type": self.type, "trigger": self.trigger.to_json(text), "arguments": arguments}
        return cast(EventJson, {**known, **_dumped(self)})

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Self:
        arguments = tuple(map(Argument.from_json, raw.get("arguments", ())))
        return cls(raw["type"], Span.from_json(raw["trigger"]), arguments, **_loaded(cls, raw))

    def spans(self) -> list[Span]:
        """The trigger's span, and then each argument's."""
        return [self.trigger, *(argument.span for argument in self.arguments)]

    def with_arguments(self, arguments: Iterable[Argument]) -> Self:
        """The same event with these arguments, each once."""
        return replace(self, arguments=tuple(dict.fromkeys(arguments)))

    def renamed(self, type: str, rename_role: Callable[[str], str | None]) -> Self:
        """Give the event another type and other roles. A role that becomes None is dropped."""
        kept = (replace(a, role=role) for a in self.arguments if (role := rename_role(a.role)))
        return replace(self, type=type).with_arguments(kept)

    def moved(self, move: Callable[[Span], Span]) -> Self:
        arguments = tuple(replace(a, span=move(a.span)) for a in self.arguments)
        return replace(self, trigger=move(self.trigger), arguments=arguments)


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


def events_to_json(events: Iterable[Event], text: str) -> list[EventJson]:
    """Events as files and the API give them, with each span's words."""
    return [event.to_json(text) for event in events]


def events_to_stored(events: Iterable[Event]) -> list[EventJson]:
    """Events with offsets but no words, for the database and for releases without text."""
    return [event.to_json() for event in events]


def events_from_json(events: Iterable[Mapping[str, Any]]) -> tuple[Event, ...]:
    """Load checked events, in either form. Anything from outside goes to `parse_events`."""
    return tuple(map(Event.from_json, events))


def same_events(first: Iterable[Event], second: Iterable[Event]) -> bool:
    return set(first) == set(second)


def without_repeats(events: Iterable[Event]) -> tuple[Event, ...]:
    """Each event once, with each of its arguments once."""
    return tuple(
        e.with_arguments(e.arguments) if len(e._argument_set) < len(e.arguments) else e
        for e in dict.fromkeys(events)
    )


def without_confidence(events: Iterable[Event]) -> tuple[Event, ...]:
    def plain(event: Event) -> Event:
        if event.confidence is None and all(a.confidence is None for a in event.arguments):
            return event
        arguments = tuple(replace(argument, confidence=None) for argument in event.arguments)
        return replace(event, arguments=arguments, confidence=None)

    return tuple(map(plain, events))


# Each class's optional fields by name, with their `load` and `dump`.
OPTIONAL_FIELDS: dict[type, dict[str, Mapping[str, Any]]] = {
    cls: {each.name: each.metadata for each in fields(cls) if each.metadata}
    for cls in (Argument, Event)
}


def _loaded(cls: type, raw: Mapping[str, Any]) -> Json:
    own = OPTIONAL_FIELDS[cls].items()
    return {name: how["load"](raw[name]) for name, how in own if raw.get(name) is not None}


def _dumped(part: Argument | Event) -> Json:
    own = OPTIONAL_FIELDS[type(part)].items()
    return {name: how["dump"](v) for name, how in own if (v := getattr(part, name)) is not None}
