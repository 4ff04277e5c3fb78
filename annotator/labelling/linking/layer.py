"""Lay confirmed links over a label's events, which may have changed since they were confirmed.

A link belongs to an argument's words, and an implied participant to a trigger and its type.
Whatever a label still has of these keeps its links.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from extraction.characters.roles import person_roles
from extraction.events import Argument, Event, Implied, Span
from extraction.schema import Schema


def people_in(event: Event, schema: Schema) -> list[Argument]:
    roles = person_roles(schema, event.type)
    return [argument for argument in event.arguments if argument.role in roles]


def empty_roles(event: Event, schema: Schema) -> list[str]:
    """The person roles that an implied participant could fill."""
    filled = {argument.role for argument in event.arguments}
    return [role for role in person_roles(schema, event.type) if role not in filled]


def choices_in(events: Sequence[Event], schema: Schema) -> int:
    """How many things a person decides. Words that several events share are decided once."""
    spans = {argument.span for event in events for argument in people_in(event, schema)}
    return len(spans) + sum(len(empty_roles(event, schema)) for event in events)


def names_in(events: Sequence[Event]) -> list[str]:
    """Everyone whom these events link to, each once."""
    named = (name for event in events for argument in event.arguments for name in argument.who)
    implied = (each.character for event in events for each in event.implied or ())
    return list(dict.fromkeys((*named, *implied)))


def as_confirmed(events: Iterable[Event], schema: Schema) -> tuple[Event, ...]:
    """The form that is stored. An argument that it holds without a link means nobody."""
    return tuple(
        replace(event, confidence=None, attributes=None)  # which stay with the label
        .with_arguments(replace(a, confidence=None).linked(a.who) for a in people_in(event, schema))
        .with_implied(Implied(each.role, each.character) for each in event.implied or ())
        for event in events
        if person_roles(schema, event.type)
    )


def is_confirmed(events: Iterable[Event], confirmed: Sequence[Event], schema: Schema) -> bool:
    decided = _by_span(confirmed)
    return all(
        _counterpart(event, confirmed, schema)
        and all(argument.span in decided for argument in people_in(event, schema))
        for event in events
        if person_roles(schema, event.type)
    )


def overlay(
    events: Iterable[Event], confirmed: Sequence[Event], schema: Schema
) -> tuple[Event, ...]:
    """The events with their confirmed links. Where there is none, a proposal stays."""
    decided = _by_span(confirmed)

    def linked(event: Event) -> Event:
        people = people_in(event, schema)
        event = event.with_arguments(
            a.linked(decided[a.span]) if a in people and a.span in decided else a
            for a in event.arguments
        )
        if seen := _counterpart(event, confirmed, schema):
            empty = empty_roles(event, schema)
            return event.with_implied(each for each in seen.implied or () if each.role in empty)
        return event

    return tuple(map(linked, events))


def with_names(events: Iterable[Event], rename: Callable[[str], str | None]) -> tuple[Event, ...]:
    """Confirmed links under other names. A name that becomes None is dropped."""

    def renamed(event: Event) -> Event:
        arguments = (a.linked([*filter(None, map(rename, a.who))]) for a in event.arguments)
        implied = (Implied(i.role, n) for i in event.implied or () if (n := rename(i.character)))
        return event.with_arguments(arguments).with_implied(implied)

    return tuple(map(renamed, events))


def _by_span(confirmed: Iterable[Event]) -> dict[Span, tuple[str, ...]]:
    return {argument.span: argument.who for event in confirmed for argument in event.arguments}


def _counterpart(event: Event, confirmed: Iterable[Event], schema: Schema) -> Event | None:
    """One trigger may carry two events of a type, and then their arguments tell them apart."""
    people = set(people_in(event, schema))
    alike = (each for each in confirmed if (each.type, each.trigger) == (event.type, event.trigger))
    return min(alike, key=lambda each: len(people ^ set(each.arguments)), default=None)
