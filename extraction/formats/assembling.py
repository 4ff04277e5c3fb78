"""Put rows together again as the documents that they were cut from, for the writers."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from pathlib import Path

from extraction.errors import InputError
from extraction.events import Json, Sentence, Span
from extraction.formats import standoff
from extraction.formats.documents import shifted
from extraction.formats.records import read_records
from extraction.formats.report import Lose, Report
from extraction.formats.sources import INDEX
from extraction.formats.standoff import Entity, Relation, Standoff

PAGE = 200  # rows in a file that is no document: editors draw a whole file at once
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")  # by Windows


@dataclass
class Assembled:
    """Offsets count from the start of `text`, but for those of each row's own events."""

    name: str | None  # None for rows that came from no document
    text: str
    rows: list[tuple[Span, Sentence]]
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)

    def as_one(self) -> Sentence:
        first = self.rows[0][1]
        events = tuple(shifted(e, span.start) for span, row in self.rows for e in row.events)
        return Sentence(self.name or first.id, first.document, self.text, events)

    def listing(self) -> Json:
        """What `Document.restore_rows` needs to give the same rows again."""
        rows = [
            {**span.to_json(), "keys": {"id": row.id, "document": row.document, **row.extra}}
            for span, row in self.rows
        ]
        return {"sentences": rows} if self.name is None else {"name": self.name, "sentences": rows}

    def edges(self) -> list[int]:
        """Where a token must start or end, besides at the events' spans."""
        spans = [*(span for span, _ in self.rows), *(s for e in self.entities for s in e.spans)]
        return [edge for span in spans for edge in span]

    def continuous_entities(self, lose: Lose) -> Iterator[Entity]:
        """For formats whose entities have one span. The parts of another share its id."""
        for entity in (each for each in self.entities if not each.trigger):
            for detail in entity.details:
                lose(f"entity's {detail.kind} left out")
            if entity.spans[1:]:
                lose("discontinuous entity written as its parts")
            yield from (replace(entity, spans=(span,)) for span in entity.spans)

    def apart(self, report: Report) -> Iterator["Assembled"]:
        """Each row by itself, with the entities and relations that lie inside it."""
        parts = [
            Assembled(row.id, row.text, [(Span(0, len(row.text)), row)]) for _, row in self.rows
        ]
        starts, homes = [span.start for span, _ in self.rows], dict[str, Assembled]()
        for entity in self.entities:
            index = max(bisect_right(starts, entity.spans[0].start) - 1, 0)
            if (moved := entity.shifted(-starts[index])).fits(parts[index].text):
                homes[entity.id] = parts[index]
                parts[index].entities.append(moved)
            else:
                report.lose("entity left out, because it crosses sentences", str(self.name))
        for relation in self.relations:
            first, *others = (homes.get(member) for member in relation.members)
            if first and all(other is first for other in others):
                first.relations.append(relation)
            else:
                report.lose("relation left out, because it crosses sentences", str(self.name))
        yield from parts

    def entity_types(self) -> dict[Span, str]:
        """The type of the entity at each span, or of the discontinuous one that it is part of."""
        ordered = sorted(self.entities, key=lambda entity: len(entity.spans))[::-1]
        return {span: e.type for e in ordered if not e.trigger for span in e.spans}


def assemble(
    sentences: Iterable[Sentence], report: Report, page: int = PAGE
) -> Iterator[Assembled]:
    """Each document, and the other rows of a film in pages with a row on each line."""
    pairs = ((sentence, Standoff.of(sentence)) for sentence in sentences)
    for (_, name), group in groupby(pairs, lambda p: (p[0].document, p[1] and p[1].name)):
        if name is not None:
            rows = sorted(((s, own) for s, own in group if own), key=lambda pair: pair[1].start)
            yield _document(name, rows, report.loser(name))
        while some := [sentence for sentence, _ in islice(group, page)]:
            yield _page(some)


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def read_index(folder: Path) -> dict[str, Json]:
    """The listing of each file of our own export, by its stem."""
    index = {}
    for number, record in read_records(folder / INDEX) if (folder / INDEX).is_file() else ():
        if isinstance(record, InputError):
            raise InputError(f"{INDEX}, line {number}: {record}")
        index[str(record.get("file"))] = record
    return index


def with_stems(documents: Iterable[Assembled]) -> Iterator[tuple[str, Assembled]]:
    """A file name for each: a document's own where that is safe, and otherwise a numbered one."""
    taken = set()
    for number, document in enumerate(documents, 1):
        stem = document.name or ""
        if not re.fullmatch(r"\w[\w .-]{0,59}(?<![ .])", stem) or _RESERVED.match(stem):
            plain = re.sub("[^A-Za-z0-9_-]+", "-", stem or document.rows[0][1].document)
            stem = f"{number:05}-{plain[:60]}".rstrip("-")
        while stem.casefold() in taken:
            stem = f"{stem}-{number}"
        taken.add(stem.casefold())
        yield stem, document


def _page(sentences: list[Sentence]) -> Assembled:
    rows, at = [], 0
    for sentence in sentences:
        rows.append((Span(at, at + len(sentence.text)), sentence))
        at += len(sentence.text) + 1
    return Assembled(None, "".join(f"{sentence.text}\n" for sentence in sentences), rows)


def _document(name: str, carried: list[tuple[Sentence, Standoff]], lose: Lose) -> Assembled:
    """Where rows are missing, as those without an accepted label are, a line end stands in."""
    parts, at, source_end = [], 0, 0
    rows: list[tuple[Span, Sentence]] = []
    runs: list[Span] = []  # the stretches of the new text from which nothing is missing
    whole = carried[-1][1].after is not None
    for sentence, own in carried:
        follows = own.start - len(own.before) == source_end
        gap = own.before if follows else "\n" * bool(rows)
        span = Span(at + len(gap), at + len(gap) + len(sentence.text))
        runs.append(Span(runs.pop().start if follows and runs else at, span.end))
        extra = {key: value for key, value in sentence.extra.items() if key != standoff.KEY}
        rows.append((span, replace(sentence, extra=extra)))
        parts += [gap, sentence.text]
        at, source_end, whole = span.end, own.start + len(sentence.text), whole and follows
    text = "".join([*parts, carried[-1][1].after or ""])
    runs[-1] = Span(runs[-1].start, len(text))
    if not whole:
        lose("document written without those of its sentences that have no accepted label")

    entities, starts = {}, [run.start for run in runs]
    for (span, _), (_, own) in zip(rows, carried, strict=True):
        run = runs[bisect_right(starts, span.start) - 1]
        for entity in (each.shifted(span.start) for each in own.entities):
            if entity.fits(text) and all(run.start <= a and b <= run.end for a, b in entity.spans):
                entities[entity.id] = entity
            else:
                lose("entity left out, because it reaches into a missing sentence")
    relations = []
    for relation in (relation for _, own in carried for relation in own.relations):
        present = replace(relation, members=tuple(m for m in relation.members if m in entities))
        if present.fits(entities):
            relations.append(present)
        if present != relation or not present.fits(entities):
            lose("relation left out or shortened, because a member is in a missing sentence")
    return Assembled(name, text, rows, list(entities.values()), relations)
