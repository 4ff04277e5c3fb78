"""Write brat standoff: a .txt and its .ann for each document, or for each page of a film."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from extraction.events import SPLITS, Event, Json, Sentence, Span
from extraction.formats.assembling import Assembled, assemble, checksum, with_stems
from extraction.formats.brat_conf import StoredNames, write_conf
from extraction.formats.documents import LINE, shifted
from extraction.formats.losses import trimmed
from extraction.formats.native import Splits
from extraction.formats.records import json_line, write_lines
from extraction.formats.report import Lose, Report
from extraction.formats.sources import INDEX
from extraction.formats.standoff import Detail, Entity, Relation
from extraction.schema import Schema


def write(folder: Path, splits: Splits, schema: Schema, report: Report) -> None:
    names = StoredNames(schema)
    for split in SPLITS:
        (folder / split).mkdir()
        listed = _write_files(folder / split, splits(split), names, report)
        write_lines(folder / split / INDEX, map(json_line, listed))
    write_conf(folder, names)


def _write_files(
    folder: Path, sentences: Iterable[Sentence], names: StoredNames, report: Report
) -> Iterator[Json]:
    for stem, document in with_stems(assemble(sentences, report)):
        write_lines(folder / f"{stem}.txt", [document.text])
        write_lines(folder / f"{stem}.ann", _Ann(document, names).lines(report))
        yield {"file": stem, "crc32": checksum(document.text), **document.listing()}


class _Ann:
    def __init__(self, document: Assembled, names: StoredNames) -> None:
        self.document, self.names = document, names
        self.types = document.entity_types()
        self.written: list[str] = []
        self.counts = Counter[str]()
        self.bounds: dict[tuple[str, tuple[Span, ...]], str] = {}
        self.events: dict[tuple[str | None, Span], str] = {}

    def lines(self, report: Report) -> list[str]:
        document = self.document
        ids = {
            entity.id: self._bound(self.names.entity(entity.type), entity.spans, anew=True)
            for entity in document.entities
            if not entity.trigger
        }
        for entity in (each for each in document.entities if not each.trigger):
            for detail in entity.details:
                self._detail(ids[entity.id], detail)
        for span, row in document.rows:
            events = tuple(shifted(event, span.start) for event in row.events)
            for event in trimmed(events, self._trim, report.loser(row.id)):
                self._event(event)
        entities = {entity.id: entity for entity in document.entities}
        for relation in document.relations:
            members = [entities[member] for member in relation.members]
            found = [ids.get(member.id) or self._event_at(member) for member in members]
            self._relation(relation, members, found, report.loser(str(document.name)))
        return self.written

    def _add(self, letter: str, line: str) -> str:
        self.counts[letter] += 1
        key = f"{letter}{self.counts[letter]}"
        self.written.append(f"{key}\t{line}\n")
        return key

    def _fragments(self, spans: Iterable[Span]) -> list[Span]:
        """A line of .ann cannot hold a line end, so brat writes such a span in parts."""
        return [Span(*part.span()) for s in spans for part in LINE.finditer(self.document.text, *s)]

    def _trim(self, span: Span) -> Span:
        parts = self._fragments([span])
        return Span(parts[0].start, parts[-1].end)

    def _bound(self, kind: str, spans: tuple[Span, ...], *, anew: bool = False) -> str:
        if anew or (kind, spans) not in self.bounds:
            parts = self._fragments(spans)
            offsets = ";".join(f"{start} {end}" for start, end in parts)
            words = " ".join(self.document.text[start:end] for start, end in parts)
            self.bounds[kind, spans] = self._add("T", f"{kind} {offsets}\t{words}")
        return self.bounds[kind, spans]

    def _detail(self, key: str, detail: Detail) -> None:
        name, value = "_".join(detail.name.split()) or "_", "_".join(detail.value.split())
        head = f"{name} {key} {value}".rstrip()
        if detail.kind == "attribute":
            self.names.entity_attributes.setdefault(name, {})[value] = None
            self._add("A", head)
        else:
            letter = "#" if detail.kind == "note" else "N"
            self._add(letter, f"{head}\t{' '.join(LINE.findall(detail.text))}")

    def _event(self, event: Event) -> None:
        kind = self.names.types[event.type]
        fields, uses = [f"{kind}:{self._bound(kind, (event.trigger,))}"], Counter[str]()
        for argument in event.arguments:
            role = self.names.roles[argument.role]
            uses[role] += 1
            filler = self.names.filler(argument.role, self.types.get(argument.span))
            entity = self._bound(filler, (argument.span,))
            fields.append(f"{role}{uses[role] if uses[role] > 1 else ''}:{entity}")
        key = self._add("E", " ".join(fields))
        for type in (event.type, None):
            self.events.setdefault((type, event.trigger), key)
        for attribute in event.attributes or ():
            name, *value = self.names.attributes[attribute]
            self._add("A", " ".join([name, key, *value]))

    def _event_at(self, anchor: Entity) -> str | None:
        """Its type may have been renamed or corrected since it was imported."""
        span = anchor.spans[0]
        return self.events.get((anchor.type, span)) or self.events.get((None, span))

    def _relation(
        self, relation: Relation, members: list[Entity], keys: list[str | None], lose: Lose
    ) -> None:
        found = [key for key in keys if key]
        if len(found) < len(keys):
            lose("relation left out or shortened, because one of its events is gone")
        if len(found) < 2:
            return
        name, *roles = self.names.relation(relation, members)
        if relation.roles:
            self._add("R", f"{name} {roles[0]}:{found[0]} {roles[1]}:{found[1]}")
        else:
            self.written.append(f"*\t{name} {' '.join(found)}\n")
