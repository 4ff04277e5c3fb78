"""Compare a practice answer with the right one: a score, and the differences in words."""

from collections.abc import Iterator, Sequence

from extraction.events import Argument, Event, Span
from extraction.scoring import Counts, score


def likeness(given: Sequence[Event], right: Sequence[Event]) -> float:
    """F1 over triggers, arguments and attribute values together. A correct "no event" scores 1."""
    scores = score([(right, given)])
    marks = scores["trigger_cls"] + scores["argument_attached"]
    return (marks + scores.get("attribute_cls", Counts())).f1 if given or right else 1.0


def quoted(text: str, span: Span) -> str:
    return f"“{text[span.start : span.end]}”"


def differences(given: Sequence[Event], right: Sequence[Event], text: str) -> list[str]:
    extra = [event for event in given if event not in right]
    notes = []
    for wanted in (event for event in right if event not in given):
        near = [event for event in extra if event.trigger.overlaps(wanted.trigger)]
        trigger = quoted(text, wanted.trigger)
        if not near:
            notes.append(f"You missed the {wanted.type} event on {trigger}.")
            continue
        found = max(near, key=lambda e: (e.type == wanted.type, e.trigger == wanted.trigger))
        extra.remove(found)
        if found.trigger != wanted.trigger:
            notes.append(f"The trigger is {trigger}, not {quoted(text, found.trigger)}.")
        if found.type != wanted.type:
            notes.append(f"The type of {trigger} is {wanted.type}, not {found.type}.")
        else:
            notes += _argument_notes(found, wanted, text)
        notes += _attribute_notes(found, wanted, trigger)
    return notes + [f"There is no {e.type} event on {quoted(text, e.trigger)}." for e in extra]


def _attribute_notes(given: Event, right: Event, trigger: str) -> Iterator[str]:
    own, wanted = dict(given.attributes or ()), dict(right.attributes or ())
    for name, value in (own | wanted).items():
        if name not in wanted:
            yield f"The {name} of {trigger} is not {value}."
        elif own.get(name) != value:
            yield f"The {name} of {trigger} is {value}."


def _argument_notes(given: Event, right: Event, text: str) -> Iterator[str]:
    extra: list[Argument] = [a for a in given.arguments if a not in right.arguments]
    trigger = quoted(text, right.trigger)
    for wanted in (a for a in right.arguments if a not in given.arguments):
        words = quoted(text, wanted.span)
        found = next((a for a in extra if a.span == wanted.span or a.role == wanted.role), None)
        if found is None:
            yield f"You missed the {wanted.role} of {trigger}: {words}."
            continue
        extra.remove(found)
        if found.role == wanted.role:
            yield f"The {wanted.role} of {trigger} is {words}, not {quoted(text, found.span)}."
        else:
            yield f"The role of {words} is {wanted.role}, not {found.role}."
    for argument in extra:
        yield f"{quoted(text, argument.span)} is no {argument.role} of {trigger}."
