"""Part dual dialogue, which is two speeches set side by side."""

import re
from dataclasses import replace
from typing import NamedTuple

from extraction.screenplay.conventions import is_capitals, speaker
from extraction.screenplay.lines import Line, clean_text, without_stars
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.speeches import mark_speech

_CELL = re.compile(r"\S+(?: {1,2}\S+)*")
_CUES_APART = 15  # columns, at least, from the start of one cue to that of the other
_CUE_SET_IN = 16  # columns, at most, by which a cue stands to the right of its speech


class Cell(NamedTuple):
    indent: int
    text: str


def split_dual_dialogue(lines: list[Line]) -> list[Line]:
    """The same lines, with each right-hand speech after its left-hand one."""
    split: list[Line] = []
    done = 0
    for index, line in enumerate(lines):
        if line.raw and index >= done and not line.kind and _are_cues(cues := _cells(line)):
            end = index + 1
            while end < len(lines) and not lines[end].apart:
                end += 1
            if speeches := _speeches(lines[index:end], cues):
                split += [*lines[done:index], *speeches]
                done = end
    return split + lines[done:]


def _cells(line: Line) -> list[Cell]:
    found = _CELL.finditer(without_stars(line.raw.rstrip()) or line.text)
    cells = (Cell(line.indent + cell.start(), clean_text(cell[0])) for cell in found)
    return [cell for cell in cells if cell.text]


def _are_cues(cells: list[Cell]) -> bool:
    if len(cells) != 2 or cells[1].indent - cells[0].indent < _CUES_APART:
        return False
    names = [speaker(cell.text) or "" for cell in cells]
    return all(name[:2].isalpha() and is_capitals(name) and "REVIS" not in name for name in names)


def _speeches(block: list[Line], cues: list[Cell]) -> list[Line] | None:
    border = max(cues[1].indent - _CUE_SET_IN, cues[0].indent + 5)
    sides: tuple[list[Line], list[Line]] = ([], [])
    for line in block:
        for cell in _cells(line):
            part = replace(line, text=cell.text, indent=cell.indent, raw="", inline=True)
            sides[cell.indent >= border].append(part)
    if min(map(len, sides)) < 2:
        return None
    for cue, *speech in sides:
        cue.kind = Kind.CUE
        mark_speech(speech)
    return [*sides[0], *sides[1]]
