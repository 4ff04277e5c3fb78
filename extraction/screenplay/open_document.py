"""Read OpenDocument text, by its screenplay styles if it has them and by its indents otherwise."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from odfdo import Document

from extraction.errors import InputError
from extraction.screenplay.limits import (
    MAX_DOCUMENT_NODES,
    check_length,
    check_office_file,
    check_paragraphs,
)
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.styles import Block, indent_of, kind_of_style, read_blocks

# Comments, footnotes, text boxes and tracked deletions hold paragraphs that are not the story's.
_ASIDES = ("office:annotation", "text:note", "draw:frame", "text:tracked-changes")
_IN_STORY = "not(" + " or ".join(f"ancestor::{tag}" for tag in ("text:p", *_ASIDES)) + ")"
_MARKS = {"text:tab": "\t", "text:line-break": "\n"}
_LENGTH = re.compile(r"(\d{1,4}(?:\.\d+)?)(in|cm|mm|pt|pc)")
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6}
_ALIGNMENTS = {"center": "center", "end": "right", "right": "right"}
_WIDEST_SPACE = 200
_DEEPEST_STYLE = 20


class _Style(NamedTuple):
    kind: Kind | None
    alignment: str
    inches: float
    struck: bool


def read_open_document(path: Path) -> list[Paragraph]:
    check_office_file(path, MAX_DOCUMENT_NODES)
    try:
        document = Document(path)
        if not document.get_type().startswith("text"):
            raise InputError(f"{path.name} is an OpenDocument {document.get_type()}, not a script.")
        blocks = list(_blocks(document, path.name))
    except InputError:
        raise
    except Exception as error:  # odfdo has no error class for a damaged file
        raise InputError(f"{path.name} is locked, damaged, or not OpenDocument text.") from error
    check_length(sum(len(block.text) for block in blocks), path.name)
    return read_blocks(blocks)


def _blocks(document: Any, name: str) -> Iterator[Block]:
    query = f"descendant::*[self::text:p or self::text:h][{_IN_STORY}]"
    check_paragraphs(len(elements := document.body.get_elements(query)), name)
    styles = {
        (style.family, style.name): style
        for family in ("paragraph", "text")
        for style in document.get_styles(family)
    }

    @cache
    def style_of(family: str, key: str | None) -> _Style:
        chain: list[Any] = []
        while key and (family, key) in styles and len(chain) < _DEEPEST_STYLE:
            chain.append(styles[family, key])
            key = chain[-1].parent_style
        return _inherited(chain)

    def text_of(element: Any) -> str:
        if element.tag == "text:s":
            return " " * min(int(element.get_attribute_string("text:c") or 1), _WIDEST_SPACE)
        family = "text" if element.tag == "text:span" else "paragraph"
        style = style_of(family, element.get_attribute_string("text:style-name"))
        if element.tag in _ASIDES or style.struck:
            return ""
        inner = (text_of(child) + _spaced(child.tail) for child in element.children)
        return _MARKS.get(element.tag) or _spaced(element.text) + "".join(inner)

    for element in elements:
        style = style_of("paragraph", element.get_attribute_string("text:style-name"))
        text = text_of(element)
        yield Block(text, style.kind, indent_of(style.alignment, style.inches, len(text)))


def _spaced(text: str | None) -> str:
    """In this format a line break in the XML is a space."""
    return re.sub(r"\s*\n\s*", " ", text) if text and "\n" in text else text or ""


def _inherited(chain: list[Any]) -> _Style:
    """A style's settings, given the style and then its ancestors."""
    settings = {
        key: value
        for style in reversed(chain)
        for area in ("paragraph", "text")
        for key, value in (style.get_properties(area) or {}).items()
    }
    names = (style.name.replace("_20_", " ") for style in chain)
    margin = _LENGTH.fullmatch(settings.get("fo:margin-left", ""))
    return _Style(
        next(filter(None, map(kind_of_style, names)), None),
        _ALIGNMENTS.get(settings.get("fo:text-align", ""), ""),
        float(margin[1]) / _PER_INCH[margin[2]] if margin else 0,
        settings.get("style:text-line-through-style", "none") != "none",
    )
