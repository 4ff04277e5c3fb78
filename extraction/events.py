"""The one definition of spans, arguments, events and sentences, and of their JSON.

Offsets count code points, end exclusive. To give events or arguments a new field, declare it
with `_optional` in the class, and name its key in the class's JSON type. Other modules change an
event with its methods or `dataclasses.replace`, which carry every field over.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, NotRequired, Self, TypedDict, cast

from extraction.errors import InputError
from extraction.text import check_text

Json = dict[str, Any]
Attribute = tuple[str, str]  # a name and its value

SPLITS = ("train", "dev", "test")
MAX_CHARACTER_NAME = 100
MAX_CHARACTERS = 50  # that one argument means, or that one event implies
MAX_ATTRIBUTES = 50


class SpanJson(TypedDict):
    start: int
    end: int
    text: NotRequired[str]


class ArgumentJson(SpanJson):
    role: str
    confidence: NotRequired[float]
    character: NotRequired[str]
    characters: NotRequired[list[str]]
    link_confidence: NotRequired[float]


class ImpliedJson(TypedDict):
    role: str
    character: str
    confidence: NotRequired[float]


class EventJson(TypedDict):
    type: str
    trigger: SpanJson
    arguments: list[ArgumentJson]
    confidence: NotRequired[float]
    implied: NotRequired[list[ImpliedJson]]
    attributes: NotRequired[dict[str, str]]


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


def _load_character(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError("'character' must be one name. Several go in a list, as 'characters'.")
    check_text(value, "A character's name", MAX_CHARACTER_NAME)
    return value


def _load_characters(value: object) -> tuple[str, ...] | None:
    if not isinstance(value, list) or len(value) > MAX_CHARACTERS:
        raise InputError(f"'characters' must be a list of at most {MAX_CHARACTERS} names.")
    return tuple(dict.fromkeys(map(_load_character, value))) or None


class Implied(NamedTuple):
    """A participant whom the sentence does not name."""

    role: str
    character: str
    confidence: float | None = None

    def to_json(self) -> ImpliedJson:
        raw: ImpliedJson = {"role": self.role, "character": self.character}
        if self.confidence is not None:
            raw["confidence"] = _dump_confidence(self.confidence)
        return raw

    @classmethod
    def from_json(cls, raw: object) -> Self:
        if not isinstance(raw, dict) or not isinstance(role := raw.get("role"), str) or not role:
            raise InputError("each of 'implied' must be an object with a 'role' and a 'character'.")
        check_text(role, "'role'", 200)
        confidence = None if raw.get("confidence") is None else _load_confidence(raw["confidence"])
        return cls(role, _load_character(raw.get("character")), confidence)


def _each_once(implied: Iterable[Implied]) -> tuple[Implied, ...] | None:
    return tuple({(each.role, each.character): each for each in implied}.values()) or None


def _load_implied(value: object) -> tuple[Implied, ...] | None:
    if not isinstance(value, list) or len(value) > MAX_CHARACTERS:
        raise InputError(f"'implied' must be a list of at most {MAX_CHARACTERS} participants.")
    return _each_once(map(Implied.from_json, value))


def _dump_implied(implied: Iterable[Implied]) -> list[ImpliedJson]:
    return [each.to_json() for each in implied]


def _load_attributes(value: object) -> tuple[Attribute, ...] | None:
    if (
        not isinstance(value, dict)
        or len(value) > MAX_ATTRIBUTES
        or not all(isinstance(word, str) and word for pair in value.items() for word in pair)
    ):
        raise InputError(
            f"'attributes' must be an object of at most {MAX_ATTRIBUTES} names, each with a text "
            "as its value."
        )
    for word in (*value, *value.values()):
        check_text(word, "An attribute", 200)
    return tuple(sorted(value.items())) or None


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
        return tuple.__new__(cls, (raw["start"], raw["end"]))


@dataclass(frozen=True, slots=True)
class Argument:
    role: str
    span: Span
    confidence: float | None = _optional(_load_confidence, _dump_confidence, compare=False)
    # Its link: `character` for one person, or `characters` for several. Read both through `who`.
    character: str | None = _optional(_load_character, str, compare=False)
    characters: tuple[str, ...] | None = _optional(_load_characters, list, compare=False)
    link_confidence: float | None = _optional(_load_confidence, _dump_confidence, compare=False)

    def __post_init__(self) -> None:
        if self.character and self.characters:
            raise InputError(f"the {self.role} has both 'character' and 'characters'.")

    @property
    def who(self) -> tuple[str, ...]:
        return (self.character,) if self.character else self.characters or ()

    def linked(self, who: Sequence[str], confidence: float | None = None) -> Self:
        """The same argument, meaning these characters. With none, it has no link."""
        names = tuple(dict.fromkeys(who))
        return replace(
            self,
            character=names[0] if len(names) == 1 else None,
            characters=names if len(names) > 1 else None,
            link_confidence=confidence if names else None,
        )

    def to_json(self, text: str | None = None) -> ArgumentJson:
        return cast(ArgumentJson, _dumped(self, {"role": self.role, **self.span.to_json(text)}))

    @classmethod
    def from_json(cls, raw: Mapping[str, Any]) -> Self:
        return cls(raw["role"], Span.from_json(raw), **_loaded(cls, raw))


@dataclass(frozen=True, slots=True)
class Event:
    """Equal when type, trigger, attributes and the set of arguments are.

    The arguments' order, confidences and links to characters make no difference.
    """

    type: str
    trigger: Span
    arguments: tuple[Argument, ...] = field(default=(), compare=False)
    confidence: float | None = _optional(_load_confidence, _dump_confidence, compare=False)
    implied: tuple[Implied, ...] | None = _optional(_load_implied, _dump_implied, compare=False)
    attributes: tuple[Attribute, ...] | None = _optional(_load_attributes, dict, compare=True)
    _argument_set: frozenset[Argument] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_argument_set", frozenset(self.arguments))

    def to_json(self, text: str | None = None) -> EventJson:
        """With the sentence's `text`, each span also quotes its words."""
        arguments = [argument.to_json(text) for argument in self.arguments]
        known = {"type": self.type, "trigger": self.trigger.to_json(text), "arguments": arguments}
        return cast(EventJson, _dumped(self, known))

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

    def with_implied(self, implied: Iterable[Implied]) -> Self:
        """The same event with these implied participants, each once."""
        return replace(self, implied=_each_once(implied))

    def with_attributes(self, attributes: Mapping[str, str]) -> Self:
        """The same event with these attributes and no others. Leave default values out."""
        return replace(self, attributes=tuple(sorted(attributes.items())) or None)

    def renamed(self, type: str, rename_role: Callable[[str], str | None]) -> Self:
        """Give the event another type and other roles. A role that becomes None is dropped."""
        kept = (replace(a, role=role) for a in self.arguments if (role := rename_role(a.role)))
        implied = (i._replace(role=r) for i in self.implied or () if (r := rename_role(i.role)))
        return replace(self, type=type, implied=_each_once(implied)).with_arguments(kept)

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
    """Events with offsets but no words or names, for the database and releases without text.

    Links belong to one place in a film, and a label to every repeat, so they are stored apart.
    """
    return [event.to_json() for event in without_links(events)]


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


def without_links(events: Iterable[Event]) -> tuple[Event, ...]:
    def plain(event: Event) -> Event:
        if not event.implied and not any(a.who or a.link_confidence for a in event.arguments):
            return event
        return replace(event, arguments=tuple(a.linked(()) for a in event.arguments), implied=None)

    return tuple(map(plain, events))


# Each class's optional fields by name, with their `load` and `dump`.
OPTIONAL_FIELDS: dict[type, dict[str, Mapping[str, Any]]] = {
    cls: {each.name: each.metadata for each in fields(cls) if each.metadata}
    for cls in (Argument, Event)
}


def _loaded(cls: type, raw: Mapping[str, Any]) -> Json:
    own = OPTIONAL_FIELDS[cls]
    if own.keys().isdisjoint(raw):
        return {}
    return {name: how["load"](raw[name]) for name, how in own.items() if raw.get(name) is not None}


def _dumped(part: Argument | Event, known: Json) -> Json:
    for name, how in OPTIONAL_FIELDS[type(part)].items():
        if (value := getattr(part, name)) is not None:
            known[name] = how["dump"](value)
    return known
