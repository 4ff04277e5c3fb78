"""Paragraphs that name their own kind, by a Final Draft type, a style or an HTML class."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from extraction.screenplay.conventions import is_heading
from extraction.screenplay.lines import clean_text, lines_of
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.plain import read_lines

_NAMES = {
    Kind.HEADING: "sceneheading sceneheader scenehead slugline slug",
    Kind.ACTION: "action description scenedescription sceneaction shot",
    Kind.CUE: "character charactername cue speaker",
    Kind.PARENTHETICAL: "parenthetical parentheticals parenthesis wryly",
    Kind.DIALOGUE: "dialogue dialog speech lyrics singing",
    Kind.TRANSITION: "transition transitions",
    Kind.OTHER: (
        "castlist newact endofact actbreak teaseractone coldopening showeptitle note scriptnote "
        "summary sequence outline outlinebody titlepage"
    ),
}
_COLUMNS_PER_INCH = 10
_PAGE_COLUMNS = 60
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


class Block(NamedTuple):
    """A paragraph of a document. Its text may hold line breaks and leading spaces."""

    text: str
    kind: Kind | None = None
    indent: int = 0


def kind_of_style(style: str) -> Kind | None:
    return _KINDS.get(re.sub(r"^(?:screenplay|script)|[^a-z]", "", style.lower()))


def indent_of(alignment: str, inches: float, length: int) -> int:
    """The column at which a paragraph of this length starts."""
    room = max(_PAGE_COLUMNS - length, 0)
    at_margin = min(max(round(inches * _COLUMNS_PER_INCH), 0), _PAGE_COLUMNS)
    return {"center": room // 2, "right": room}.get(alignment, at_margin)


def read_blocks(blocks: Sequence[Block]) -> list[Paragraph]:
    """Trust the styles where most paragraphs have one, and go by the layout otherwise."""
    filled = [block for block in blocks if block.text.strip()]
    if 3 * sum(block.kind is not None for block in filled) > len(filled):
        return styled_paragraphs(filled)
    page = (" " * block.indent + line for block in blocks for line in block.text.split("\n"))
    lines = lines_of("\n".join(page))
    for line in lines:
        line.number = None
    return read_lines(lines)


def styled_paragraphs(blocks: Sequence[Block]) -> list[Paragraph]:
    texts = ((block.kind, clean_text(block.text)) for block in blocks)
    return [Paragraph(_kind(kind, text), text) for kind, text in texts if text]


def _kind(styled: Kind | None, text: str) -> Kind:
    if styled is Kind.HEADING and text.upper().strip("().") == "OMITTED":
        return Kind.OTHER
    return styled or (Kind.HEADING if is_heading(text) else Kind.ACTION)
