"""Match the attributes of other corpora, such as brat's Negation, to a schema's."""

from collections import Counter
from collections.abc import Iterable, Iterator

from extraction.attributes import (
    NEGATED,
    NEGATION,
    POLARITY,
    READY_MADE,
    is_known,
    negates,
    standard,
)
from extraction.errors import InputError
from extraction.events import Attribute, Event, Json
from extraction.formats.losses import Size, count_lost
from extraction.formats.names import NameMatcher, folded
from extraction.formats.report import Lose
from extraction.schema import Schema

YES = "yes"  # the value of a flag: an attribute that is either there or not
UNSPECIFIED = "unspecified"


def values_for(name: str, used: Iterable[str]) -> tuple[str, ...]:
    """The values of a new attribute that must hold these. The first is its default."""
    used = dict.fromkeys(used)
    defaults = ("no",) if YES in used else (UNSPECIFIED,)
    return tuple(dict.fromkeys([*READY_MADE.get(name, defaults), *used]))


def attributes_in(event: Json) -> dict[str, str]:
    """An event's `attributes`, and its own keys that name one, such as `"negated": true`."""
    given = event.get("attributes") or {}
    if not isinstance(given, dict):
        raise InputError("'attributes' must be an object of names with their values.")
    found = {}
    for name, value in ({key: event[key] for key in filter(is_known, event)} | given).items():
        if isinstance(value, list | dict):
            raise InputError(f"The attribute {name[:40]!r} must have a single value.")
        if folded(name) == "polarity" and isinstance(value, bool):
            value = READY_MADE[POLARITY][0] if value else NEGATED
        if value is not None and value is not False and value != "":
            found[name] = YES if value is True else str(value)
    return found


class AttributeMatcher:
    """Without a schema, attributes take their standard spelling, so that one can be drawn."""

    def __init__(self, schema: Schema | None, lacking: Counter[tuple[str, str, str]]) -> None:
        self.schema, self.lacking = schema, lacking
        self.types = NameMatcher(schema.event_types if schema else ())
        self.values = schema.attributes if schema else READY_MADE
        self.exact = {(name, value) for name, own in self.values.items() for value in own}
        self.loose: dict[Attribute, Attribute] = {}
        for name, own in self.values.items():
            for value in own:
                self.loose.setdefault(_folded(standard(name, value)), (name, value))
        for name, own in schema.negating.items() if schema else ():
            for value in own:
                self.loose.setdefault(_folded(NEGATION), (name, value))
        for name, (_, marked, *others) in self.values.items():
            if not others and not is_known(name):
                self.loose.setdefault(_folded((name, YES)), (name, marked))

    def adopt(self, events: Iterable[Event], lose: Lose) -> Iterator[Event]:
        """The events with the schema's values. One whose negation would be lost is left out."""
        for event in events:
            if not event.attributes:
                yield event
                continue
            given = [pair for pair in map(self._find, event.attributes) if pair]
            type = self.types.find(event.type) or event.type
            kept: dict[str, str] = {}
            for name, value in sorted(given, key=lambda pair: standard(*pair) != NEGATION):
                if self._holds(type, name, value):
                    kept.setdefault(name, value)
                else:
                    self.lacking[type, name, value] += 1
            lost = [*given]
            for pair in kept.items():
                lost.remove(pair)
            if self._negates(lost) and not self._negates(kept.items()):
                because = f"the event is negated and the schema has no {POLARITY} for it"
                count_lost(Size(1, len(event.arguments), len(given)), Size(), because, lose)
                continue
            for name, value in lost:
                cause = "the event has another" if name in kept else "the schema lacks"
                lose(f"attribute left out, because {cause} {name[:40]}: {value[:40]}")
            yield event.with_attributes(kept)

    def _find(self, pair: Attribute) -> Attribute | None:
        """The schema's spelling if it has one, or None for a default."""
        if pair not in self.exact:
            pair = standard(*pair)
            pair = self.loose.get(_folded(pair), pair)
        defaults = self.values if pair in self.exact else READY_MADE
        return None if pair[1] in defaults.get(pair[0], ())[:1] else pair

    def _negates(self, pairs: Iterable[Attribute]) -> bool:
        return any(map(self.schema.negates, pairs)) if self.schema else negates(pairs)

    def _holds(self, type: str, name: str, value: str) -> bool:
        if self.schema is None:
            return True
        return value in self.schema.attributes_of(type).get(name, ())


def _folded(pair: Attribute) -> Attribute:
    return folded(pair[0]), folded(pair[1])
