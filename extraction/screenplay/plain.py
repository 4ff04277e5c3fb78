"""Read laid-out text: a scraped script, the lines of a PDF, or ordinary prose."""

import math
import re
from collections.abc import Iterator

from extraction.screenplay.conventions import HAN, ends_sentence, is_heading
from extraction.screenplay.layout import classify
from extraction.screenplay.lines import Line, lines_of
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.wrapping import LineJoiner, is_wrapped

_WRAPPING_KINDS = (Kind.ACTION, Kind.DIALOGUE, Kind.PARENTHETICAL)
_BULLET = re.compile(r"(?:-{1,2}|[•·*]|[A-Z\d]\)) ")


def read_plain(text: str) -> list[Paragraph]:
    return read_lines(lines_of(text))


def read_lines(lines: list[Line]) -> list[Paragraph]:
    joiner = LineJoiner(line.text for line in lines)
    lengths = sorted(len(line.text) for line in lines)
    wrapped = lines and is_wrapped(line.text for line in lines)
    width = lengths[int(0.98 * len(lengths))] if wrapped else math.inf
    paragraphs = []
    for group in _groups(classify(lines), width):
        first, last = group[0], group[-1]
        numbers = (first.number, last.number) if first.number and last.number else None
        text = joiner.join([line.text for line in group])
        paragraphs.append(Paragraph(first.kind or Kind.ACTION, text, numbers))
    return paragraphs


def _groups(lines: list[Line], width: float) -> Iterator[list[Line]]:
    """Each paragraph's lines. Boilerplate that interrupts a paragraph comes after it."""
    group: list[Line] = []
    boilerplate: list[list[Line]] = []
    for line in lines:
        if line.kind is Kind.OTHER:
            boilerplate.append([line])
        elif group and _continues(group[-1], line, width):
            group.append(line)
        else:
            yield from filter(None, [group, *boilerplate])
            group, boilerplate = [line], []
    yield from filter(None, [group, *boilerplate])


def _continues(before: Line, line: Line, width: float) -> bool:
    if line.kind is not before.kind:
        return False
    if line.kind is Kind.HEADING:
        return not line.gap and not is_heading(line.text)
    if line.kind not in _WRAPPING_KINDS:
        return False
    if line.kind is Kind.PARENTHETICAL:
        return not before.text.endswith(")")
    ended = ends_sentence(before.text)
    full = len(before.text) + len(line.text.partition(" ")[0]) > 0.75 * width
    if line.new_page or line.gap > 2:
        return not ended and (line.text[0].islower() or (full and line.new_page))
    if line.gap:
        # "MIA / ducks" is one sentence, with its subject set as a shot.
        return not ended and (full or before.text.isupper()) and line.text[0].islower()
    if HAN.search(before.text):
        return not ended and len(before.text) > max(0.85 * width, 20)
    if line.kind is Kind.DIALOGUE or line.text[0].islower():
        return True
    if ended and (line.indent > before.indent + 1 or _BULLET.match(line.text)):
        return False
    is_shot = before.text.isupper() and not line.text.isupper() and not before.text.endswith(",")
    return full or not (ended or is_shot or width == math.inf)
