"""Read brat standoff: each .txt with its .ann, or with BioNLP's .a1 and .a2."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from extraction.decoding import decode
from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Span
from extraction.formats.assembling import checksum, read_index
from extraction.formats.brat_conf import CONF, Conf, read_conf
from extraction.formats.brat_lines import Lines
from extraction.formats.detection import STANDOFF_SUFFIXES
from extraction.formats.documents import Document, sentences_in
from extraction.formats.entries import Entry, check_marked
from extraction.formats.records import read_limited
from extraction.formats.report import Lose, Report
from extraction.formats.sources import Source, beside
from extraction.formats.spellings import YES
from extraction.formats.standoff import NESTED, Detail, Entity
from extraction.schema import Schema


class BratReader:
    """Reads files folder by folder, and holds the conf and index of the present one."""

    def __init__(self, schema: Schema | None, report: Report) -> None:
        self.schema, self.report = schema, report
        self.folder: Path | None = None
        self.conf, self.index = Conf(), dict[str, Json]()

    def read(self, source: Source) -> Iterator[tuple[str, Entry]]:
        """The entries of one document, each with the line of the .txt on which it starts."""
        path, name, suffix = source.path, source.name, source.path.suffix.lower()
        if suffix not in STANDOFF_SUFFIXES:
            raise InputError(f"{name} is not one of brat's .ann files, nor an .a1 or .a2.")
        self._enter(path.parent)
        if not (text_file := beside(path, ".txt")):
            raise InputError(f"{name} needs its text, {path.stem}.txt, beside it.")
        before, listed = self.report.problem_count, self.index.get(path.stem, {})
        saved, lines, stem = read_limited(text_file), Lines(), name.removesuffix(path.suffix)
        is_ours = listed.get("crc32") == zlib.crc32(saved)  # and so in UTF-8

        def decoded(data: bytes, file: Path) -> str:
            return data.decode("utf-8-sig", "replace") if is_ours else decode(data, file.name)

        for file in filter(None, [beside(path, ".a1") if suffix == ".a2" else None, path]):
            lines.add(decoded(read_limited(file), file), stem + file.suffix, self.report)
        spans = (part for bound in lines.bounds.values() for part in bound.parts)
        check_marked(sum(abs(end - start) for start, end in spans), f"{name}: Its")
        text = self._as_labelled(decoded(saved, text_file), path.stem, lines, listed)
        if self.report.problem_count > before:
            return
        document = self._document(path.stem, text, lines)
        if listed.get("crc32") == checksum(text):
            document.restore_rows(listed)
        elif listed:
            self.report.lose("file whose text has changed; its sentences get new ids", name)
        if not document.whole:
            document.drop_implied_entities(self.schema)
        line, at = 1, 0
        # BioNLP's test sets have only the entities of the .a1.
        for entry in document.entries({}, self.report.loser(name), settled=suffix != ".a1"):
            line, at = line + text.count("\n", at, entry.start), entry.start
            yield f"{stem}.txt, line {line}", entry

    def _enter(self, folder: Path) -> None:
        if folder == self.folder:
            return
        self.folder, self.conf, self.index = folder, Conf(), {}
        for text in sorted(folder.glob("*.txt")):
            if not any(beside(text, suffix) for suffix in STANDOFF_SUFFIXES):
                self.report.lose("text file left out, because it has no .ann", text.name)
        # As in brat, a conf also serves the folders below it.
        if confs := [p / CONF for p in (folder, folder.parent) if (p / CONF).is_file()]:
            self.conf = read_conf(confs[0])
        self.index = read_index(folder)

    def _as_labelled(self, saved: str, stem: str, lines: Lines, listed: Json) -> str:
        """The text as brat counted it, which the spans' own words and our checksum show."""

        def mismatches(text: str) -> tuple[int, bool]:
            wrong = sum(not bound.fits(text) for bound in lines.bounds.values())
            return wrong, listed.get("crc32") != checksum(text)

        text = min(_as_counted(saved), key=mismatches)
        for key, bound in lines.bounds.items():
            if not bound.fits(text):
                cause = f"The offsets of {key} cut {bound.cut(text)!r} from {stem}.txt"
                self.report.problem(bound.where, f"{cause}, not {bound.words!r}.")
        return text

    def _document(self, name: str, text: str, lines: Lines) -> Document:
        real, document = self.conf.name, Document(name, text, sentences_in(text))
        triggers = {event.trigger for event in lines.events.values()}
        details = self._details(lines, lines.bounds.keys() - triggers)
        entities = {
            key: Entity(key, real(bound.type), _joined(bound.parts, text), False, (*details[key],))
            for key, bound in lines.bounds.items()
        }
        nested: dict[str, Entity] = {}

        def spans(key: str) -> tuple[Span, ...]:
            if key not in entities:
                raise InputError(f"No span has the id {key}.")
            if not entities[key].fits(text):
                raise InputError(f"The span {key} is empty.")
            return entities[key].spans

        def argument_spans(key: str, lose: Lose) -> tuple[Span, ...]:
            key = lines.events[key].trigger if key in lines.events else key
            if key in triggers:
                lose("event as an argument, read as its trigger")
                return nested.setdefault(key, Entity(f"{key}*", NESTED, spans(key)[:1])).spans
            for _ in spans(key)[1:]:
                lose("argument added for a further part of a discontinuous one")
            return spans(key)

        attributes = self._attributes(lines)
        for key, line in lines.events.items():
            lose = self.report.loser(line.where)
            with self.report.checking(line.where):
                trigger, *more = spans(line.trigger)
                if more:
                    lose("discontinuous trigger cut to its first part")
                arguments = tuple(
                    Argument(self._role(line.type, role), part)
                    for role, target in line.arguments
                    for part in argument_spans(target, lose)
                )
                event = Event(real(line.type), trigger, arguments)
                document.events.append(event.with_attributes(attributes[key]))
        document.entities = [e for key, e in entities.items() if key not in triggers]
        document.entities += nested.values()
        for key in dict.fromkeys(key for each in lines.relations for key in each.members):
            bound = lines.events[key].trigger if key in lines.events else key
            if bound in triggers and bound in entities:
                own = entities[bound]
                document.entities.append(Entity(key, own.type, own.spans[:1], trigger=True))
        document.relations = [
            replace(each, type=real(each.type), roles=tuple(map(real, each.roles)))
            for each in lines.relations
        ]
        return document

    def _attributes(self, lines: Lines) -> dict[str, dict[str, str]]:
        """Each event's attributes. One that is set on a trigger holds for all of its events."""
        owners, found = defaultdict[str, list[str]](list), defaultdict[str, dict[str, str]](dict)
        for key, event in lines.events.items():
            owners[key].append(key)
            owners[event.trigger].append(key)
        for where, stored, target, value in lines.attributes:
            for key in owners.get(target, ()):
                if (name := self.conf.name(stored)) in found[key]:
                    self.report.lose("attribute left out, because it repeats another", where)
                found[key][name] = self.conf.name(value)
        return found

    def _details(self, lines: Lines, entities: set[str]) -> dict[str, list[Detail]]:
        """Each entity's attributes, normalisations and notes."""
        found = defaultdict[str, list[Detail]](list)
        for where, name, target, value in lines.attributes:
            if target in entities:
                found[target].append(Detail("attribute", name, "" if value == YES else value, ""))
            elif target not in lines.events and target not in lines.bounds:
                self.report.lose("attribute of no event or entity left out", where)
        for where, target, detail in lines.details:
            if target in entities:
                found[target].append(detail)
            else:
                self.report.lose(f"{detail.kind} left out, because it is on no entity", where)
        return found

    def _role(self, kind: str, role: str) -> str:
        """brat numbers a repeated role (Victim, Victim2), unless the digits belong to its name."""
        declared = role in self.conf.events.get(kind, ())
        if not declared and not (self.schema and not self.conf.real and role in self.schema.roles):
            role = role.rstrip("0123456789") or role
        return self.conf.name(role)


def _as_counted(text: str) -> Iterable[str]:
    """brat counts carriage returns and a byte-order mark, which git and editors add and remove."""
    unix = re.sub("\r\n?", "\n", text)
    ended = unix.removesuffix("\n") + "\n"
    return dict.fromkeys([text, unix, ended, ended.replace("\n", "\r\n"), f"\ufeff{text}"])


def _joined(parts: list[Span], text: str) -> tuple[Span, ...]:
    """Fragments with only white space between them are one span."""
    joined = parts[:1]
    for part in parts[1:]:
        if text[joined[-1].end : part.start].strip():
            joined.append(part)
        else:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, part.end))
    return tuple(joined)
