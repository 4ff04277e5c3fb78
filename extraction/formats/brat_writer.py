"""Write brat standoff: a .txt with a sentence a line and its .ann, film by film."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

from extraction.events import Json, Sentence, Span
from extraction.formats.brat_conf import StoredNames
from extraction.formats.losses import trimmed
from extraction.formats.records import json_line, write_lines
from extraction.formats.report import Lose, Report
from extraction.schema import Schema

# brat has no place for a sentence's id or film, so each split's folder lists them in this file.
INDEX = "sentences.index"
PAGE = 200  # sentences in a file: brat draws a whole file at once
LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def write(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    (folder := folder / split).mkdir()
    names = StoredNames(schema)
    entries = (
        _write_page(folder, number, page, _Standoff(schema, names), report)
        for number, page in enumerate(_pages(sentences), 1)
    )
    write_lines(folder / INDEX, map(json_line, entries))


def checksum(text: str) -> int:
    return zlib.crc32(text.encode())


def _pages(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    for _, film in groupby(sentences, lambda sentence: sentence.document):
        while page := list(islice(film, PAGE)):
            yield page


def _write_page(
    folder: Path, number: int, page: list[Sentence], standoff: "_Standoff", report: Report
) -> Json:
    stem = f"{number:05}-{re.sub('[^A-Za-z0-9_-]+', '-', page[0].document)[:60]}".rstrip("-")
    listed, start = [], 0
    for sentence in page:
        standoff.add(sentence, start, report.loser(sentence.id))
        keys = {"id": sentence.id, "document": sentence.document, **sentence.extra}
        listed.append({"start": start, "end": start + len(sentence.text), "keys": keys})
        start += len(sentence.text) + 1
    text = "".join(f"{sentence.text}\n" for sentence in page)
    write_lines(folder / f"{stem}.txt", [text])
    write_lines(folder / f"{stem}.ann", standoff.lines)
    return {"file": stem, "crc32": checksum(text), "sentences": listed}


class _Standoff:
    def __init__(self, schema: Schema, names: StoredNames) -> None:
        self.schema, self.names = schema, names
        self.lines: list[str] = []
        self.spans: dict[str, str] = {}
        self.events = 0

    def add(self, sentence: Sentence, offset: int, lose: Lose) -> None:
        def fragments(span: Span) -> list[re.Match[str]]:
            """A line of .ann cannot hold a line end, so brat writes such a span in parts."""
            return list(LINE.finditer(sentence.text, *span))

        def trim(span: Span) -> Span:
            parts = fragments(span)
            return Span(parts[0].start(), parts[-1].end())

        def bound(kind: str, span: Span) -> str:
            parts = fragments(span)
            offsets = ";".join(f"{offset + p.start()} {offset + p.end()}" for p in parts)
            line = f"{kind} {offsets}\t{' '.join(part[0] for part in parts)}"
            if line not in self.spans:
                self.spans[line] = f"T{len(self.spans) + 1}"
                self.lines.append(f"{self.spans[line]}\t{line}\n")
            return self.spans[line]

        for event in trimmed(sentence.events, trim, lose):
            kind = self.names.types[event.type]
            fields, uses = [f"{kind}:{bound(kind, event.trigger)}"], Counter[str]()
            for argument in event.arguments:
                role = self.names.roles[argument.role]
                uses[role] += 1
                entity = bound(self.names.concepts[self.schema.roles[argument.role]], argument.span)
                fields.append(f"{role}{uses[role] if uses[role] > 1 else ''}:{entity}")
            self.events += 1
            self.lines.append(f"E{self.events}\t{' '.join(fields)}\n")
