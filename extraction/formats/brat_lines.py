"""The lines of brat's .ann, and of BioNLP's .a1 and .a2, which are an .ann in two halves."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.events import Span
from extraction.formats.report import Report
from extraction.formats.spellings import YES
from extraction.formats.standoff import Detail, Relation

_BOUND = re.compile(r"(T\S+)\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?")
_EVENT = re.compile(r"(E\S+)((?:\s+[^\s:]+:[^\s:]+)+)\s*")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+)\s+([TER]\S+)(?:\s+(\S.*))?")
_RELATION = re.compile(r"R\S+\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)(?:\s.*)?")
_EQUIVALENCE = re.compile(r"\*\S*\s+(\S+)\s+(.+)")
_NORMALISATION = re.compile(r"N\S*\s+(\S+)\s+(\S+)\s+(\S+:\S+)(?:\s+(.*))?")
_NOTE = re.compile(r"#\S*\s+(\S+)\s+([TER]\S+)(?:\s+(.*))?")
_OTHER = re.compile(r"(?:([RN])\d|(#))\S*\s.*")
_LEFT_OUT = {"R": "relation", "N": "normalisation", "#": "note"}


class TextBound(NamedTuple):
    where: str
    type: str
    parts: list[Span]
    words: str

    def fits(self, text: str) -> bool:
        inside = all(start <= end <= len(text) for start, end in self.parts)
        return inside and self.words.split() in ([], self.cut(text).split())

    def cut(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.parts)


class EventLine(NamedTuple):
    where: str
    type: str
    trigger: str
    arguments: list[list[str]]  # each a role and an id


class AttributeLine(NamedTuple):
    where: str
    name: str
    target: str
    value: str


@dataclass
class Lines:
    bounds: dict[str, TextBound] = field(default_factory=dict)
    events: dict[str, EventLine] = field(default_factory=dict)
    attributes: list[AttributeLine] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    details: list[tuple[str, str, Detail]] = field(default_factory=list)  # with line and target

    def add(self, text: str, name: str, report: Report) -> None:
        for number, line in enumerate(re.split("\r\n|[\r\n]", text), 1):
            where, line = f"{name}, line {number}", line.strip()
            found = _BOUND.fullmatch(line) or _EVENT.fullmatch(line)
            if found and (found[1] in self.bounds or found[1] in self.events):
                report.problem(where, f"The id {found[1]} is used twice.")
            elif found and found.re is _BOUND:
                parts = sorted(Span(*map(int, part.split())) for part in found[3].split(";"))
                self.bounds[found[1]] = TextBound(where, found[2], parts, found[4] or "")
            elif found:
                (type, trigger), *pairs = (pair.split(":") for pair in found[2].split())
                self.events[found[1]] = EventLine(where, type, trigger, pairs)
            elif found := _ATTRIBUTE.fullmatch(line):
                self.attributes.append(AttributeLine(where, found[1], found[2], found[3] or YES))
            elif found := _RELATION.fullmatch(line):
                self.relations.append(Relation(found[1], found.group(3, 5), found.group(2, 4)))
            elif found := _EQUIVALENCE.fullmatch(line):
                self.relations.append(Relation(found[1], tuple(found[2].split())))
            elif found := _NORMALISATION.fullmatch(line):
                detail = Detail("normalisation", found[1], found[3], found[4] or "")
                self.details.append((where, found[2], detail))
            elif found := _NOTE.fullmatch(line):
                self.details.append((where, found[2], Detail("note", found[1], "", found[3] or "")))
            elif found := _OTHER.fullmatch(f"{line} "):
                report.lose(f"{_LEFT_OUT[found[1] or found[2]]} left out", where)
            elif line:
                report.problem(where, "This is not a line of brat standoff.")
