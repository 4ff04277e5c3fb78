"""Entries: the unchecked rows, in native JSON, that every reader of labels produces."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.errors import InputError
from extraction.events import Event, EventJson, Json, Span, events_to_stored
from extraction.formats.native import KEYS
from extraction.formats.records import MAX_RECORD
from extraction.formats.report import Lose
from extraction.schema import Schema


class Entry(NamedTuple):
    raw: Json
    settled: bool = True  # false when nobody has given a final answer for it


@dataclass(frozen=True)
class Context:
    """What a reader needs besides its record: the schema, and a way to count losses."""

    schema: Schema | None  # None while one is being drawn from the file
    lose: Lose


def check_marked(characters: int, whose: str) -> None:
    """Readers compare each span with its words, so a document's spans are limited as a whole."""
    if characters > MAX_RECORD:
        raise InputError(
            f"{whose} spans add up to more than the limit of {MAX_RECORD:,} characters."
        )


def other_keys(record: Json, known: Collection[str]) -> Json:
    return {key: value for key, value in record.items() if key not in known and key not in KEYS}


def cut_document(
    text: str, events: Sequence[Event], sentences: Sequence[Span]
) -> Iterator[tuple[int, Span, list[EventJson]]]:
    """Cut a labelled text into its sentences, keeping together those that an event crosses.

    Gives each part's first sentence (counted from 1), its span, and its events with new offsets.
    """
    marks = [(*span, number) for number, span in enumerate(sentences, 1)]
    marks += [(*_reach(event), -index) for index, event in enumerate(events)]
    parts: list[tuple[Span, list[int]]] = []
    for start, end, mark in sorted(marks):
        if parts and start < parts[-1][0].end:
            span, held = parts.pop()
            held.append(mark)
            parts.append((Span(span.start, max(span.end, end)), held))
        else:
            parts.append((Span(start, end), [mark]))
    for span, held in parts:
        own = [_shift(events[-mark], -span.start) for mark in sorted(held)[::-1] if mark <= 0]
        number = min((mark for mark in held if mark > 0), default=1)
        yield number, span, events_to_stored(own)


def _reach(event: Event) -> Span:
    spans = event.spans()
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _shift(event: Event, by: int) -> Event:
    return event.moved(lambda span: Span(span.start + by, span.end + by))
