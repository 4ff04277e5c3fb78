"""Read brat standoff: each .ann with its .txt, a sentence a line."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from extraction.decoding import decode
from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Span
from extraction.formats.brat_conf import CONF, Conf, read_conf
from extraction.formats.brat_writer import INDEX, LINE, checksum
from extraction.formats.entries import Entry, check_marked, cut_document
from extraction.formats.records import MAX_RECORD, need, objects, read_records
from extraction.formats.relations import UNUSED
from extraction.formats.report import Lose, Report
from extraction.formats.sources import beside
from extraction.schema import Schema

_BOUND = re.compile(r"(T\S+)\s+\S+ (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_EVENT = re.compile(r"(E\S+)((?:\s+[^\s:]+:[^\s:]+)+)\s*")
_OTHER = re.compile(r"(?:([RAMN])\d\S*|([#*])\S*)\s.*")
_LEFT_OUT = {
    "R": "relation",
    "*": "equivalence",
    "A": "attribute (such as negation)",
    "M": "attribute (such as negation)",
    "N": "normalisation",
    "#": "note",
}


@dataclass
class _TextBound:
    line: int
    parts: list[Span]
    words: str

    def fits(self, text: str) -> bool:
        inside = all(start < end <= len(text) for start, end in self.parts)
        return inside and self.words.split() in ([], self.cut(text).split())

    def cut(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.parts)


@dataclass
class _Standoff:
    bounds: dict[str, _TextBound] = field(default_factory=dict)
    events: dict[str, tuple[int, list[list[str]]]] = field(default_factory=dict)


class BratReader:
    """Reads files folder by folder, and holds the conf and index of the present one."""

    def __init__(self, schema: Schema | None, report: Report) -> None:
        self.schema, self.report = schema, report
        self.folder: Path | None = None
        self.conf, self.index = Conf(), dict[str, Json]()

    def read(self, path: Path, name: str) -> Iterator[tuple[int, Entry]]:
        """The entries of one .ann, each with the line of the .txt on which it starts."""
        self._enter(path.parent)
        if not (source := beside(path, ".txt")):
            raise InputError(f"{name} needs its text, {path.stem}.txt, beside it.")
        before, listed = self.report.problem_count, self.index.get(path.stem, {})
        labels, saved = _read(path), _read(source)
        if listed.get("crc32") == zlib.crc32(saved):  # our own export, which is UTF-8
            standoff_text, text = (data.decode("utf-8-sig", "replace") for data in (labels, saved))
        else:
            standoff_text, text = decode(labels, name), decode(saved, source.name)
        standoff = self._parse(standoff_text, name)
        text = self._as_labelled(text, name, standoff, listed)
        if self.report.problem_count > before:
            return
        events = self._events(standoff, text, name)
        keys: dict[Span, Json] = {}
        if listed.get("crc32") == checksum(text):
            for item in objects(listed, "sentences"):
                span = Span(need(item, "start", int), need(item, "end", int))
                keys[span] = need(item, "keys", dict)
        elif listed:
            self.report.lose("file whose text has changed; its sentences get new ids", name)
        sentences = list(keys) or [Span(*m.span()) for m in LINE.finditer(text) if m[0].strip()]
        line, at = 1, 0
        for number, span, own in cut_document(text, events, sentences):
            line, at = line + text.count("\n", at, span.start), span.start
            fresh = {"id": f"{path.stem}-{number}" if sentences[1:] else path.stem}
            yield line, Entry({**keys.get(span, fresh), "text": text[slice(*span)], "events": own})

    def _enter(self, folder: Path) -> None:
        if folder == self.folder:
            return
        self.folder, self.conf, self.index = folder, Conf(), {}
        for text in sorted(folder.glob("*.txt")):
            if not beside(text, ".ann"):
                self.report.lose("text file left out, because it has no .ann", text.name)
        # As in brat, a conf also serves the folders below it.
        if confs := [p / CONF for p in (folder, folder.parent) if (p / CONF).is_file()]:
            self.conf = read_conf(confs[0])
        for number, record in read_records(folder / INDEX) if (folder / INDEX).is_file() else ():
            if isinstance(record, InputError):
                raise InputError(f"{INDEX}, line {number}: {record}")
            self.index[str(record.get("file"))] = record

    def _parse(self, text: str, name: str) -> _Standoff:
        standoff = _Standoff()
        for number, line in enumerate(re.split("\r\n|[\r\n]", text), 1):
            where, line = f"{name}, line {number}", line.lstrip()
            found = _BOUND.fullmatch(line) or _EVENT.fullmatch(line)
            if found and (found[1] in standoff.bounds or found[1] in standoff.events):
                self.report.problem(where, f"The id {found[1]} is used twice.")
            elif found and found.re is _BOUND:
                parts = sorted(Span(*map(int, part.split())) for part in found[2].split(";"))
                standoff.bounds[found[1]] = _TextBound(number, parts, found[3] or "")
            elif found:
                standoff.events[found[1]] = number, [pair.split(":") for pair in found[2].split()]
            elif other := _OTHER.fullmatch(line):
                self.report.lose(f"{_LEFT_OUT[other[1] or other[2]]} left out", where)
            elif line:
                self.report.problem(where, "This is not a line of brat standoff.")
        spans = (part for bound in standoff.bounds.values() for part in bound.parts)
        check_marked(sum(abs(end - start) for start, end in spans), f"{name}: Its")
        return standoff

    def _as_labelled(self, saved: str, name: str, standoff: _Standoff, listed: Json) -> str:
        """The text as brat counted it, which the spans' own words and our checksum show."""

        def mismatches(text: str) -> tuple[int, bool]:
            wrong = sum(not bound.fits(text) for bound in standoff.bounds.values())
            return wrong, listed.get("crc32") != checksum(text)

        text = min(_as_counted(saved), key=mismatches)
        for key, bound in standoff.bounds.items():
            if not bound.fits(text):
                cause = f"The offsets of {key} cut {bound.cut(text)!r} from {Path(name).stem}.txt"
                self.report.problem(f"{name}, line {bound.line}", f"{cause}, not {bound.words!r}.")
        return text

    def _events(self, standoff: _Standoff, text: str, name: str) -> list[Event]:
        unused, events = dict(standoff.bounds), []

        def spans(key: str, lose: Lose) -> list[Span]:
            if key in standoff.events:
                lose("event as an argument, read as its trigger")
                key = standoff.events[key][1][0][1]
            if key not in standoff.bounds:
                raise InputError(f"No span has the id {key}.")
            unused.pop(key, None)
            return _joined(standoff.bounds[key].parts, text)

        for number, ((kind, key), *pairs) in standoff.events.values():
            lose = self.report.loser(where := f"{name}, line {number}")
            with self.report.checking(where):
                trigger, *more = spans(key, lose)
                if more:
                    lose("discontinuous trigger cut to its first part")
                arguments = []
                for role, target in pairs:
                    for _ in (parts := spans(target, lose))[1:]:
                        lose("argument added for a further part of a discontinuous one")
                    arguments += [Argument(self._role(kind, role), part) for part in parts]
                events.append(Event(self.conf.real.get(kind, kind), trigger, tuple(arguments)))
        for bound in unused.values():
            self.report.lose(UNUSED, f"{name}, line {bound.line}")
        return events

    def _role(self, kind: str, role: str) -> str:
        """brat numbers a repeated role (Victim, Victim2), unless the digits belong to its name."""
        declared = role in self.conf.events.get(kind, ())
        if not declared and not (self.schema and not self.conf.real and role in self.schema.roles):
            role = role.rstrip("0123456789") or role
        return self.conf.real.get(role, role)


def _read(path: Path) -> bytes:
    if (size := path.stat().st_size) > MAX_RECORD:
        raise InputError(f"{path.name} has {size:,} bytes; the limit is {MAX_RECORD:,}.")
    return path.read_bytes()


def _as_counted(text: str) -> Iterable[str]:
    """brat counts carriage returns and a byte-order mark, which git and editors add and remove."""
    unix = re.sub("\r\n?", "\n", text).removesuffix("\n") + "\n"
    return dict.fromkeys([text, unix, unix.replace("\n", "\r\n"), f"\ufeff{text}"])


def _joined(parts: list[Span], text: str) -> list[Span]:
    """Fragments with only white space between them are one span."""
    joined = parts[:1]
    for part in parts[1:]:
        if text[joined[-1].end : part.start].strip():
            joined.append(part)
        else:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, part.end))
    return joined
