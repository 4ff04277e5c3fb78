"""Count lost events, arguments and attributes by comparing what a step was given and kept."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from extraction.events import OPTIONAL_FIELDS, Event, Span, without_repeats
from extraction.formats.report import Lose


class Size(NamedTuple):
    events: int = 0
    arguments: int = 0
    attributes: int = 0

    @classmethod
    def of(cls, events: Collection[Event]) -> "Size":
        arguments = sum(len(event.arguments) for event in events)
        return cls(len(events), arguments, sum(len(event.attributes or ()) for event in events))


def count_lost(given: Size, kept: Size, because: str, lose: Lose) -> None:
    for part, before, after in zip(("event", "argument", "attribute"), given, kept, strict=True):
        for _ in range(before - after):
            lose(f"{part} left out, because {because}")


def count_lost_fields(events: Iterable[Event], held: Collection[str], lose: Lose) -> None:
    """Count each optional field that has a value, unless the format holds it."""
    for event in events:
        for part in (event, *event.arguments):
            for name in OPTIONAL_FIELDS[type(part)]:
                if getattr(part, name) is not None and name not in held:
                    lose(f"{type(part).__name__.lower()}'s {name} left out")


def trimmed(
    events: tuple[Event, ...], trim: Callable[[Span], Span], lose: Lose
) -> tuple[Event, ...]:
    """Trim each span, and drop the events and arguments that then equal another."""
    changed = [span for event in events for span in event.spans() if trim(span) != span]
    if not changed:
        return events
    for _ in changed:
        lose("label trimmed of the white space at its edge")
    kept = without_repeats(event.moved(trim) for event in events)
    count_lost(Size.of(events), Size.of(kept), "it repeats another once trimmed", lose)
    return kept
