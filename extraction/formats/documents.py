"""Cut a labelled document into rows. Every reader of documents fills a `Document` and ends here."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from extraction.errors import InputError
from extraction.events import Event, Json, Span, events_to_stored
from extraction.formats import standoff
from extraction.formats.entries import Entry
from extraction.formats.records import need, objects
from extraction.formats.report import Lose
from extraction.formats.standoff import COREFERENCE, UNTYPED, Entity, Relation, Standoff
from extraction.schema import Schema
from extraction.screenplay.sentences import cut_sentences

LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
LONGEST_NAME = 100  # a cut inside an entity this short is a mistake, as in "E. Coli"
# Papers shorten words that scripts do not.
_SHORTENED = re.compile(r"(?i)\b(?:figs?|et al|refs?|cf|eqs?|ca|spp?|suppl?)\.\Z")


@dataclass
class Document:
    """Offsets count from the start of `text`."""

    name: str
    text: str
    sentences: list[Span]
    events: list[Event] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    whole: bool = True  # false if nothing is gained by putting its rows together again
    exhaustive: bool = True  # false if a sentence without a label may yet hold an event
    keys: dict[Span, Json] = field(default_factory=dict)  # the rows that our own export lists

    @classmethod
    def of_text(cls, name: str, text: str) -> "Document":
        """A text that may be one sentence, which then stays exactly as it is."""
        sentences = sentences_in(text)
        whole = len(sentences) > 1
        return cls(name, text, sentences if whole else [Span(0, len(text))], whole=whole)

    def add_coreferent(self, events: list[Event]) -> None:
        """Add mentions of one and the same event."""
        keys = tuple(f"E{len(self.events) + number}" for number in range(1, len(events) + 1))
        self.events += events
        if len(events) > 1:
            for key, event in zip(keys, events, strict=True):
                self.entities.append(Entity(key, event.type, (event.trigger,), trigger=True))
            self.relations.append(Relation(COREFERENCE, keys))

    def restore_rows(self, listing: Json) -> None:
        """Take the rows, with their ids and keys, from what `Assembled.listing` wrote."""
        for item in objects(listing, "sentences"):
            span = Span(need(item, "start", int), need(item, "end", int))
            if not 0 <= span.start < span.end <= len(self.text):
                raise InputError("The list of this document's sentences does not fit its text.")
            self.keys[span] = need(item, "keys", dict)
        self.sentences = list(self.keys) or self.sentences
        self.whole = "name" in listing
        self.name = need(listing, "name", str) if self.whole else self.name

    def drop_implied_entities(self, schema: Schema | None) -> None:
        """An argument whose only type is its role's concept says nothing that an export lacks."""
        concepts = schema.roles if schema else {}
        arguments = (argument for event in self.events for argument in event.arguments)
        implied = {(t, (a.span,)) for a in arguments for t in (UNTYPED, concepts.get(a.role))}
        related = {member for relation in self.relations for member in relation.members}
        self.entities = [
            e
            for e in self.entities
            if e.id in related or e.details or (e.type, e.spans) not in implied
        ]

    def entries(self, shared: Json, lose: Lose, *, settled: bool = True) -> Iterator[Entry]:
        """A row for each sentence, with the keys `shared`. Those that an event crosses are one."""
        for span in (span for event in self.events for span in event.spans()):
            if not 0 <= span.start < span.end <= len(self.text):
                where = f"a span of the text's {len(self.text)} characters"
                raise InputError(f"The offsets {span.start}-{span.end} are not {where}.")
        entities = {e.id: e for e in self.entities if e.fits(self.text)}
        for _ in range(len(self.entities) - len(entities)):
            lose("entity left out, because it is empty, lies outside the text or repeats an id")
        parts = [part for part in self._parts(entities.values()) if self.exhaustive or part[2]]
        if not parts:
            lose("row with no text left out")
            return
        carried = self._standoffs([span for _, span, _ in parts], entities, lose)
        for (number, span, events), own in zip(parts, carried, strict=True):
            fresh = {**shared, "id": f"{self.name}-{number}" if self.sentences[1:] else self.name}
            raw = {**self.keys.get(span, fresh), "text": self.text[slice(*span)]}
            if self.whole or entities:
                raw[standoff.KEY] = own.to_json()
            moved = (shifted(event, -span.start) for event in events)
            yield Entry({**raw, "events": events_to_stored(moved)}, settled, span.start)

    def _parts(self, entities: Iterable[Entity]) -> Iterator[tuple[int, Span, list[Event]]]:
        """Each row's first sentence (counted from 1), its span and its events."""
        names = [s for e in entities for s in e.spans if s.end - s.start <= LONGEST_NAME]
        reaches = [_reach(event) for event in self.events]
        rows: list[Span] = []
        for span in sorted([*self.sentences, *reaches, *(() if self.keys else names)]):
            if rows and span.start < rows[-1].end:
                rows[-1] = Span(rows[-1].start, max(rows[-1].end, span.end))
            else:
                rows.append(span)
        starts = [row.start for row in rows]
        events: list[list[Event]] = [[] for _ in rows]
        for event, reach in zip(self.events, reaches, strict=True):
            events[bisect_right(starts, reach.start) - 1].append(event)
        numbers: dict[int, int] = {}
        for number, sentence in enumerate(self.sentences, 1):
            numbers.setdefault(bisect_right(starts, sentence.start) - 1, number)
        for index, row in enumerate(rows):  # a label may lie outside every given sentence
            yield numbers.get(index, len(self.sentences) + index + 1), row, events[index]

    def _standoffs(
        self, rows: list[Span], entities: dict[str, Entity], lose: Lose
    ) -> list[Standoff]:
        """An entity goes with the row in which it starts, and a relation with its first member."""
        carried, end = [], 0
        for row in rows:
            after = self.text[row.end :] if row is rows[-1] else None
            carried.append(Standoff(self.name, row.start, self.text[end : row.start], after))
            end = row.end
        starts, homes = [row.start for row in rows], {}
        for key, entity in entities.items():
            home = homes[key] = carried[max(bisect_right(starts, entity.spans[0].start) - 1, 0)]
            home.entities.append(entity.shifted(-home.start))
        for relation in self.relations:
            if relation.fits(entities):
                homes[relation.members[0]].relations.append(relation)
            else:
                lose("relation left out, because it does not join two known spans")
        return carried


def sentences_in(text: str) -> list[Span]:
    """The sentences of running text. A line end always ends one."""
    found: list[Span] = []
    for line in LINE.finditer(text):
        at, joins = line.start(), False
        for start, end in cut_sentences(line[0]):
            found.append(Span(found.pop().start if joins else at + start, at + end))
            joins = bool(_SHORTENED.search(line[0], max(start, end - 8), end))
    return found


def shifted(event: Event, by: int) -> Event:
    return event.moved(lambda span: Span(span.start + by, span.end + by)) if by else event


def _reach(event: Event) -> Span:
    spans = event.spans()
    return Span(min(span.start for span in spans), max(span.end for span in spans))
