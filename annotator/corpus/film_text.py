"""A film's text in order, with each sentence once, however many files it came in.

The newest script gives the order. Imported rows, and what people labelled in earlier drafts, are
found in it by their text when the film is read, so the order of their arrival does not matter.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from annotator.core.rows import among, chunks
from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Film, Paragraph, Scene, Sentence, Stage, Visibility
from extraction.events import Event
from extraction.screenplay.paragraphs import Kind

STRETCH = 20  # sentences that stand in for a scene, where a file of sentences has none
DRAFT_SHARE = 0.2  # of a script's text; with less in common, two scripts are parts and not drafts
_NOT_A_LETTER = re.compile(r"[\W_]+")


@dataclass(slots=True)
class Entry:
    id: int
    text: str
    start: int  # in its line
    stage: str
    position: int = 0  # in its film, from 1
    labelled_in: int = 0  # itself, or the sentence that it repeats
    events: tuple[Event, ...] = ()
    suggested: bool = False


class Section(NamedTuple):
    number: int | None  # None: no scene of a script
    heading: str


@dataclass(slots=True)
class Line:
    section: int
    kind: str
    text: str
    entries: list[Entry] = field(default_factory=list)


class _Stored(NamedTuple):
    id: int
    text: str
    start: int
    stage: str
    script: int
    scene: int | None
    paragraph: int | None
    label: int | None
    extra__scene: object

    def entry(self) -> Entry:
        return Entry(self.id, self.text, self.start, self.stage)


def letters(text: str) -> str:
    """A text without what differs between formats: spaces, punctuation and letter case."""
    return _NOT_A_LETTER.sub("", text).casefold()


class FilmText:
    """`sections` holds the scenes, `lines` the paragraphs, and `entries` the sentences."""

    def __init__(self, film: Film) -> None:
        self.sections: list[Section] = []
        self.lines: list[Line] = []
        live = film.sentences.filter(visibility=Visibility.LIVE).order_by("pk")
        stored = list(map(_Stored._make, live.values_list(*_Stored._fields)))
        scripts = _scripts_to_read(stored)
        self._add_scripts(scripts, stored)
        others = [row for row in stored if row.paragraph is None or row.script not in scripts]
        if self.lines and others:
            placer = _Placer(self, {row.id for row in stored if row.label})
            others = placer.place(row for row in others if row.stage != Stage.DUPLICATE)
            self.lines = placer.all_lines()
        self._add_stretches(others)
        self.entries = [entry for line in self.lines for entry in line.entries]
        repeats = {entry.text for entry in self.entries if entry.stage == Stage.DUPLICATE}
        originals = _originals(film, repeats)
        # A dataset's row is about one place in its film, so it does not label the repeats there.
        own_rows = {row.id for row in stored if row.paragraph is None and scripts}
        for position, entry in enumerate(self.entries, 1):
            entry.position, entry.labelled_in = position, entry.id
            original = originals.get(entry.text, entry.id)
            if entry.stage == Stage.DUPLICATE and original not in own_rows:
                entry.labelled_in = original

    def _add_scripts(self, scripts: list[int], stored: list[_Stored]) -> None:
        by_paragraph = defaultdict(list)
        for row in sorted(stored, key=lambda row: row.start):
            by_paragraph[row.paragraph].append(row.entry())
        scenes = Scene.objects.filter(script__in=scripts).values_list("pk", "number", "heading")
        sections = {pk: Section(number, heading) for pk, number, heading in scenes}
        paragraphs = Paragraph.objects.filter(script__in=scripts).order_by("script", "position")
        current = None
        for pk, scene, kind, text in paragraphs.values_list("pk", "scene", "kind", "text"):
            entries = by_paragraph.get(pk, [])
            if kind == Kind.OTHER and not entries:
                continue
            if scene != current or not self.sections:
                current = scene
                self.sections.append(sections.get(scene, Section(0, "")))
            if kind != Kind.HEADING or entries:
                self.lines.append(Line(len(self.sections) - 1, kind, text, entries))

    def _add_stretches(self, rows: list[_Stored]) -> None:
        name = "Other sentences" if self.lines else "Sentences"
        for index, row in enumerate(rows):
            if index % STRETCH == 0:
                last = min(index + STRETCH, len(rows))
                self.sections.append(Section(None, f"{name} {index + 1} to {last}"))
            self.lines.append(_own_line(len(self.sections) - 1, row))


def _scripts_to_read(stored: list[_Stored]) -> list[int]:
    """The newest script, and any earlier one that is not a draft or another format of a later."""
    texts = defaultdict(list)
    for row in stored:
        if row.paragraph is not None:
            texts[row.script].append(row.text)
    scripts: list[int] = []
    for script in sorted(texts, reverse=True):
        if not any(are_drafts(texts[script], texts[later]) for later in scripts):
            scripts.append(script)
    return scripts


def are_drafts(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether two scripts, given as their sentences, are versions of one."""
    ours, theirs = set(map(letters, first)), set(map(letters, second))
    shorter = min(sum(map(len, ours)), sum(map(len, theirs)))
    return sum(map(len, ours & theirs)) > DRAFT_SHARE * shorter


class _Placer:
    """Finds the place in a script of sentences that came in other files."""

    def __init__(self, text: FilmText, labelled: set[int]) -> None:
        self.lines, self.sections, self.labelled = text.lines, text.sections, labelled
        self.after: dict[int, list[Line]] = defaultdict(list)  # by the line that they follow
        self.twins: dict[str, list[tuple[int, Entry]]] = defaultdict(list)
        for index, line in enumerate(self.lines):
            for entry in line.entries:
                self.twins[letters(entry.text)].append((index, entry))

    def place(self, rows: Iterable[_Stored]) -> list[_Stored]:
        """Returns those that have no place."""
        unplaced = []
        # By an earlier draft's scene, the line at which the last of its sentences was found.
        found: dict[int | None, int] = {}
        for row in rows:
            if (index := self._place(row)) is not None:
                found[row.scene] = index
            elif row.label or row.paragraph is None:
                unplaced.append(row)
        ends = {self.sections[line.section].number: i for i, line in enumerate(self.lines)}
        left = []
        for row in unplaced:
            if row.scene is not None:
                index = found.get(row.scene)
            else:
                index = ends.get(row.extra__scene) if type(row.extra__scene) is int else None
            if index is None:
                left.append(row)
            else:
                self._append(index, row)
        return left

    def all_lines(self) -> list[Line]:
        return [each for i, line in enumerate(self.lines) for each in (line, *self.after[i])]

    def _place(self, row: _Stored) -> int | None:
        key = letters(row.text)
        if twins := self.twins.get(key):
            for index, twin in twins:
                yields = twin.stage == Stage.DUPLICATE or row.label
                if yields and twin in self.lines[index].entries and self._is_free(twin):
                    self._replace(self.lines[index], twin.start, twin.start + len(twin.text), row)
                    return index
            index = twins[0][0]
            if row.label:
                self._append(index, row)  # an export holds both labels, so the film shows both
            return index
        if not key or not (row.label or row.paragraph is None):
            return None
        # It was cut otherwise: it is part of a sentence here, or runs over several.
        whole, starts = self._letters
        if (offset := whole.find(key)) < 0:
            return None
        index = bisect_right(starts, offset) - 1
        start = self.lines[index].text.find(row.text)
        if start < 0 or not self._replace(self.lines[index], start, start + len(row.text), row):
            self._append(index, row)
        return index

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """The whole script, and where each line starts. A heading goes with the line after it."""
        parts, section = [], None
        for line in self.lines:
            heading = "" if line.section == section else self.sections[line.section].heading
            parts.append(letters(heading + line.text))
            section = line.section
        return "".join(parts), list(accumulate(map(len, parts), initial=0))

    def _is_free(self, entry: Entry) -> bool:
        return entry.id not in self.labelled

    def _replace(self, line: Line, start: int, end: int, row: _Stored) -> bool:
        """Put a row in place of a stretch of a line, unless that would hide a label."""
        before = [e for e in line.entries if e.start + len(e.text) <= start]
        after = [e for e in line.entries if e.start >= end]
        if not all(map(self._is_free, line.entries[len(before) : len(line.entries) - len(after)])):
            return False
        for entry in after:
            entry.start += len(row.text) - (end - start)
        line.text = line.text[:start] + row.text + line.text[end:]
        line.entries = [*before, row._replace(start=start).entry(), *after]
        return True

    def _append(self, index: int, row: _Stored) -> None:
        self.after[index].append(_own_line(self.lines[index].section, row))


def _own_line(section: int, row: _Stored) -> Line:
    return Line(section, Kind.ACTION, row.text, [row._replace(start=0).entry()])


def _originals(film: Film, texts: set[str]) -> dict[str, int]:
    """For each repeated text, the sentence in which it is labelled."""
    rows = Sentence.objects.live_by_id(film.project_id)
    rows = rows.exclude(stage=Stage.DUPLICATE)
    return {
        text: pk
        for chunk in chunks(set(map(text_digest, texts)))
        for text, pk in rows.filter(digest__in=among(chunk)).values_list("text", "pk")
    }
