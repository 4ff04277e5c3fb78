"""Read brat standoff: each .ann with its .txt, a sentence a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from extraction.decoding import read_text
from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Span
from extraction.formats.brat_conf import CONF, Conf, read_conf
from extraction.formats.brat_writer import INDEX, LINE, checksum
from extraction.formats.entries import Entry, cut_document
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
class _Bound:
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
    bounds: dict[str, _Bound] = field(default_factory=dict)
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
        before = self.report.problem_count
        standoff = self._parse(path, name)
        listed = self.index.get(path.stem, {})
        text = self._text(path, name, standoff, listed)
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
        pieces = list(keys) or [Span(*m.span()) for m in LINE.finditer(text) if m[0].strip()]
        line, at = 1, 0
        for number, span, own in cut_document(text, events, pieces):
            line, at = line + text.count("\n", at, span.start), span.start
            fresh = {"id": f"{path.stem}-{number}" if pieces[1:] else path.stem}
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

    def _parse(self, path: Path, name: str) -> _Standoff:
        standoff = _Standoff()
        for number, line in enumerate(re.split("\r\n|[\r\n]", _read(path)), 1):
            where, line = f"{name}, line {number}", line.lstrip()
            found = _BOUND.fullmatch(line) or _EVENT.fullmatch(line)
            if found and (found[1] in standoff.bounds or found[1] in standoff.events):
                self.report.problem(where, f"The id {found[1]} is used twice.")
            elif found and found.re is _BOUND:
                parts = sorted(Span(*map(int, part.split())) for part in found[2].split(";"))
                standoff.bounds[found[1]] = _Bound(number, parts, found[3] or "")
            elif found:
                standoff.events[found[1]] = number, [pair.split(":") for pair in found[2].split()]
            elif other := _OTHER.fullmatch(line):
                self.report.lose(f"{_LEFT_OUT[other[1] or other[2]]} left out", where)
            elif line:
                self.report.problem(where, "This is not a line of brat standoff.")
        return standoff

    def _text(self, path: Path, name: str, standoff: _Standoff, listed: Json) -> str:
        """The text as it was when labelled: git and editors change line ends and marks."""
        if not (source := beside(path, ".txt")):
            raise InputError(f"{name} needs its text, {path.stem}.txt, beside it.")
        saved = _read(source)
        plain = re.sub("\r\n?", "\n", saved)
        options = [saved, plain, plain.replace("\n", "\r\n"), f"\ufeff{saved}", f"{plain}\n"]
        text = min(
            dict.fromkeys(options),
            key=lambda option: (
                sum(not bound.fits(option) for bound in standoff.bounds.values()),
                listed.get("crc32") != checksum(option),
            ),
        )
        for key, bound in standoff.bounds.items():
            if not bound.fits(text):
                cause = f"The offsets of {key} cut {bound.cut(text)!r} from {source.name}"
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
                    if (parts := spans(target, lose))[1:]:
                        lose("discontinuous argument read as one argument for each part")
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


def _read(path: Path) -> str:
    if (size := path.stat().st_size) > MAX_RECORD:
        raise InputError(f"{path.name} has {size:,} bytes; the limit is {MAX_RECORD:,}.")
    return read_text(path) if size else ""


def _joined(parts: list[Span], text: str) -> list[Span]:
    """Fragments with only white space between them are one span."""
    joined = parts[:1]
    for part in parts[1:]:
        if text[joined[-1].end : part.start].strip():
            joined.append(part)
        else:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, part.end))
    return joined
