"""Events from tools that know only spans and relations, such as Label Studio and doccano.

A span labelled with an event type is a trigger. A relation that joins it to another span makes
that span an argument, in the role that the relation or else the span is labelled with.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from extraction.errors import InputError
from extraction.events import Json, Span
from extraction.formats.entries import Context
from extraction.formats.names import NameMatcher
from extraction.text import check_text

UNUSED = "span left out, because it is in no event"
MAX_MARKS = 2_000  # spans of one row, and likewise its relations

# Browsers count UTF-16 units and fold CRLF; doccano can also count what the eye sees.
CODE_POINTS = "code points"
_UNITS: dict[str, Callable[[str], list[int]]] = {
    "UTF-16 units": lambda text: [n for c in text for n in ((1, 0) if c > "\uffff" else (1,))],
    "whole characters": lambda text: [len(letter) for letter in regex.findall(r"\X", text)],
    "one unit a line end": lambda text: [len(c) for c in regex.findall(r"(?s)\r\n|.", text)],
}


class LabelledSpan(NamedTuple):
    key: str
    label: str
    span: Span


class Relation(NamedTuple):
    source: str
    target: str
    label: str  # may be empty


def conversions(
    text: str, marks: Sequence[LabelledSpan]
) -> Iterator[tuple[str, list[LabelledSpan]]]:
    """The marks in code points under each way of counting that gives another result."""
    check_text(text)
    yield CODE_POINTS, list(marks)
    if text.isascii() and "\r" not in text:
        return
    seen = [list(marks)]
    for unit, sizes in _UNITS.items():
        at = [0, *accumulate(sizes(text))]
        if all(0 <= edge < len(at) for mark in marks for edge in mark.span):
            moved = [mark._replace(span=Span(*(at[edge] for edge in mark.span))) for mark in marks]
            if moved not in seen:
                seen.append(moved)
                yield unit, moved


def events_from(
    text: str, marks: Sequence[LabelledSpan], links: Sequence[Relation], context: Context
) -> list[Json]:
    if max(len(marks), len(links)) > MAX_MARKS:
        raise InputError(f"The row has more than the limit of {MAX_MARKS:,} spans or relations.")
    by_key: dict[str, list[LabelledSpan]] = {}
    for mark in marks:
        by_key.setdefault(mark.key, []).append(mark)
    for link in links:
        if missing := {link.source, link.target} - by_key.keys():
            raise InputError(f"A relation points to the unknown span {min(missing)!r}.")
    schema = context.schema
    types, roles = (
        NameMatcher(schema.event_types if schema else ()),
        NameMatcher(schema.roles if schema else ()),
    )
    events: dict[LabelledSpan, list[Json]] = {mark: [] for mark in marks if types.find(mark.label)}
    typed, used = set(events), set(events)
    for link in links:
        ends = by_key[link.source], by_key[link.target]
        if typed.isdisjoint(ends[0]) and not typed.isdisjoint(ends[1]):
            ends = ends[1], ends[0]
        triggers = [mark for mark in ends[0] if mark in typed]
        if schema is None or (not triggers and roles.find(link.label)):
            # With a schema, this role on an unknown type is refused later, by name.
            triggers = ends[0]
        if not triggers:
            context.lose("relation left out, because neither end is an event type")
            continue
        names = [name for name in (link.label, *(mark.label for mark in ends[1])) if name]
        role = next(filter(roles.find, names), names[0])
        for trigger in triggers:
            argument = {"role": role, **_trimmed(ends[1][0].span, text, context)}
            events.setdefault(trigger, []).append(argument)
        used.update(triggers, ends[1])
    for _ in set(marks) - used:
        context.lose(UNUSED)
    return [
        {"type": mark.label, "trigger": _trimmed(mark.span, text, context), "arguments": arguments}
        for mark, arguments in events.items()
    ]


def _trimmed(span: Span, text: str, context: Context) -> Json:
    """A mouse often takes the space beside a word along."""
    words = text[span.start : span.end]
    start, end = span.end - len(words.lstrip()), span.start + len(words.rstrip())
    if not 0 <= span.start < span.end <= len(text) or start >= end or (start, end) == span:
        return {"start": span.start, "end": span.end}
    context.lose("label trimmed of the white space at its edge")
    return {"start": start, "end": end}
