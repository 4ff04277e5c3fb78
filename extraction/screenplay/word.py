"""Read a Word document, by its screenplay styles if it has them and by its indents otherwise."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph as WordParagraph

from extraction.errors import InputError
from extraction.screenplay.limits import check_length, check_office_file
from extraction.screenplay.paragraphs import Paragraph
from extraction.screenplay.styles import Block, kind_of_style, read_blocks

_COLUMNS_PER_INCH = 10
_PAGE_COLUMNS = 60
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT = qn("w:t")
# Runs at any depth take in links and tracked insertions; text boxes and moved-away text stay out.
_OUTSIDE_STORY = "ancestor::w:txbxContent or ancestor::w:moveFrom or ancestor::w:del"


def read_word(path: Path) -> list[Paragraph]:
    check_office_file(path)
    try:
        blocks = list(_blocks(docx.Document(str(path))))
    except Exception as error:  # python-docx has no error class for a damaged file
        raise InputError(f"{path.name} is damaged, or not a Word document.") from error
    check_length(sum(len(block.text) for block in blocks), path.name)
    return read_blocks(blocks)


def _blocks(document: Any) -> Iterator[Block]:
    styles: dict[str | None, Any] = {}  # looking a style up is slow
    for element in document.element.body.xpath(f".//w:p[not({_OUTSIDE_STORY})]"):
        paragraph = WordParagraph(element, document)
        if element.style not in styles:
            styles[element.style] = paragraph.style
        style = styles[element.style]
        parts = element.xpath(f".//w:r[not({_OUTSIDE_STORY})]/*")
        text = "".join(p.text or "" if p.tag == _TEXT else _MARKS.get(p.tag, "") for p in parts)
        formats = [paragraph.paragraph_format, *([style.paragraph_format] if style else [])]
        kind = kind_of_style(style.name or "") if style else None
        yield Block(text, kind, _indent(formats, len(text)))


def _indent(formats: list[Any], length: int) -> int:
    def setting(name: str) -> Any:
        return next((value for f in formats if (value := getattr(f, name)) is not None), None)

    room = max(_PAGE_COLUMNS - length, 0)
    if setting("alignment") == WD_ALIGN_PARAGRAPH.CENTER:
        return room // 2
    if setting("alignment") == WD_ALIGN_PARAGRAPH.RIGHT:
        return room
    inches = getattr(setting("left_indent"), "inches", 0)
    return min(max(round(inches * _COLUMNS_PER_INCH), 0), _PAGE_COLUMNS)
