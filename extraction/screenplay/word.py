"""Read a Word document, by its screenplay styles if it has them and by its indents otherwise."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph as WordParagraph

from extraction.errors import InputError
from extraction.screenplay.limits import (
    MAX_DOCUMENT_NODES,
    check_length,
    check_office_file,
    check_paragraphs,
)
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.styles import Block, indent_of, kind_of_style, read_blocks

_ALIGNMENTS = {WD_ALIGN_PARAGRAPH.CENTER: "center", WD_ALIGN_PARAGRAPH.RIGHT: "right"}
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT = qn("w:t")
# Runs at any depth take in links and tracked insertions; text boxes and moved-away text stay out.
_OUTSIDE_STORY = "ancestor::w:txbxContent or ancestor::w:moveFrom or ancestor::w:del"
_STRUCK = (
    "w:rPr/*[self::w:strike or self::w:dstrike or self::w:vanish][not(@w:val=0 or @w:val='false')]"
)


class _Style(NamedTuple):
    kind: Kind | None = None
    alignment: Any = None
    left_indent: Any = None


def read_word(path: Path) -> list[Paragraph]:
    check_office_file(path, MAX_DOCUMENT_NODES)
    try:
        blocks = list(_blocks(docx.Document(str(path)), path.name))
    except InputError:
        raise
    except Exception as error:  # python-docx has no error class for a damaged file
        raise InputError(f"{path.name} is damaged, or not a Word document.") from error
    check_length(sum(len(block.text) for block in blocks), path.name)
    return read_blocks(blocks)


def _blocks(document: Any, name: str) -> Iterator[Block]:
    elements = document.element.body.xpath(f".//w:p[not(ancestor::w:p or {_OUTSIDE_STORY})]")
    check_paragraphs(len(elements), name)
    styles = {s.style_id: s for s in document.styles if s.type == WD_STYLE_TYPE.PARAGRAPH}
    styles[None] = document.styles.default(WD_STYLE_TYPE.PARAGRAPH)

    @cache  # reading a style's settings is slow
    def style_of(key: str | None) -> _Style:
        if (style := styles[key]) is None:
            return _Style()
        layout = style.paragraph_format
        return _Style(kind_of_style(style.name or ""), layout.alignment, layout.left_indent)

    for element in elements:
        style = style_of(element.style if element.style in styles else None)
        parts = element.xpath(f".//w:r[not({_OUTSIDE_STORY} or {_STRUCK})]/*")
        text = "".join(p.text or "" if p.tag == _TEXT else _MARKS.get(p.tag, "") for p in parts)
        layouts = [WordParagraph(element, document).paragraph_format, style]
        yield Block(text, style.kind, _indent(layouts, len(text)))


def _indent(layouts: list[Any], length: int) -> int:
    def setting(name: str) -> Any:
        return next((value for f in layouts if (value := getattr(f, name)) is not None), None)

    inches = getattr(setting("left_indent"), "inches", 0)
    return indent_of(_ALIGNMENTS.get(setting("alignment"), ""), inches, length)
