"""Events from tools that know only spans and relations, such as Label Studio and doccano.

A span labelled with an event type is a trigger. A relation that joins it to another span makes
that span an argument, in the role that the relation or else the span is labelled with.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from extraction.errors import InputError
from extraction.events import Argument, Attribute, Event, Span
from extraction.formats import standoff
from extraction.formats.documents import Document
from extraction.formats.entries import Context
from extraction.formats.names import NameMatcher
from extraction.formats.records import MAX_RECORD
from extraction.text import check_text

UNUSED = "span only carried along as an entity, because it is in no event"
MAX_MARKS = 100_000  # spans of one text, and likewise its relations
MAX_LABELS = 20  # of one span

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
    attributes: tuple[Attribute, ...] = ()
    trigger: bool | None = None  # None leaves it to the label and the relations


class Relation(NamedTuple):
    source: str
    target: str
    label: str  # may be empty


def conversions(
    text: str, marks: Sequence[LabelledSpan]
) -> Iterator[tuple[str, list[LabelledSpan]]]:
    """The marks in code points under each way of counting that gives another result."""
    check_text(text, limit=MAX_RECORD)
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


def add_events(
    document: Document, marks: Sequence[LabelledSpan], links: Sequence[Relation], context: Context
) -> None:
    """Whatever is no part of an event is carried along, as entities and their relations."""
    if max(len(marks), len(links)) > MAX_MARKS:
        raise InputError(f"The text has more than the limit of {MAX_MARKS:,} spans or relations.")
    marks = [mark._replace(span=_trimmed(mark.span, document.text, context)) for mark in marks]
    by_key: dict[str, list[LabelledSpan]] = {}
    for mark in marks:
        if len(same := by_key.setdefault(mark.key, [])) >= MAX_LABELS:
            raise InputError(f"A span has more than the limit of {MAX_LABELS} labels.")
        same.append(mark)
    for link in links:
        if missing := {link.source, link.target} - by_key.keys():
            raise InputError(f"A relation points to the unknown span {min(missing)!r}.")
    schema = context.schema
    types = NameMatcher(schema.event_types if schema else ())
    roles = NameMatcher(schema.roles if schema else ())
    events: dict[LabelledSpan, list[Argument]] = {
        mark: []
        for mark in marks
        if mark.trigger or (mark.trigger is None and types.find(mark.label))
    }
    typed, fillers = set(events), set[LabelledSpan]()
    for link in links:
        ends = by_key[link.source], by_key[link.target]
        if typed.isdisjoint(ends[0]) and not typed.isdisjoint(ends[1]):
            ends = ends[1], ends[0]
        triggers = [mark for mark in ends[0] if mark in typed]
        if not triggers and (schema is None or roles.find(link.label)):
            # With a schema, this role on an unknown type is refused later, by name.
            triggers = [mark for mark in ends[0] if mark.trigger is None]
        if not triggers:
            members, type = (link.source, link.target), link.label or "Relation"
            document.relations.append(standoff.Relation(type, members, ("Arg1", "Arg2")))
            if ends[0][0].trigger is None:
                context.lose("relation only carried along, because neither end is an event type")
            continue
        names = [name for name in (link.label, *(mark.label for mark in ends[1])) if name]
        role = next(filter(roles.find, names), names[0])
        for trigger in triggers:
            events.setdefault(trigger, []).append(Argument(role, ends[1][0].span))
        fillers.update(ends[1])
    for mark, arguments in events.items():
        event = Event(mark.label, mark.span, tuple(arguments))
        document.events.append(event.with_attributes(dict(mark.attributes)))
    for key, same in by_key.items():
        for number, mark in enumerate(each for each in same if each not in events):
            id = f"{key}.{number}" if number else key
            document.entities.append(standoff.Entity(id, mark.label, (mark.span,)))
            if mark not in fillers and mark.trigger is None:
                context.lose(UNUSED)
            for _ in mark.attributes:
                context.lose("entity's attribute left out")


def labelled_text(
    name: str, text: str, marks: Sequence[LabelledSpan], links: Sequence[Relation], context: Context
) -> Document:
    """One row of such a tool, which may be a sentence or a whole text."""
    document = Document.of_text(name, text)
    add_events(document, marks, links, context)
    if not document.whole:
        document.drop_implied_entities(context.schema)
    return document


def _trimmed(span: Span, text: str, context: Context) -> Span:
    """A mouse often takes the space beside a word along."""
    if not 0 <= span.start < span.end <= len(text):
        return span
    if not (text[span.start].isspace() or text[span.end - 1].isspace()):
        return span
    if not (words := text[span.start : span.end]).strip():
        return span
    context.lose("label trimmed of the white space at its edge")
    return Span(span.end - len(words.lstrip()), span.start + len(words.rstrip()))
