"""Read a PDF: take each line's text and place, and go on as for a text file."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from ctypes import c_double
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from extraction.errors import InputError
from extraction.screenplay.limits import MAX_PAGES, check_length
from extraction.screenplay.lines import Line, clean_text, without_stars
from extraction.screenplay.paragraphs import Paragraph
from extraction.screenplay.pdf_damage import damaged_pages
from extraction.screenplay.plain import read_lines

_COLUMN = 7.2  # points: the width of a letter in 12-point Courier
_LINE = re.compile("[^\\s\ufffe][^\r\n\ufffe]*\ufffe?")  # PDFium ends a hyphenated line in U+FFFE
_WORD = re.compile(r"\S+")
_FEW_CHARACTERS = 100
_GUTTER = 2.5 * _COLUMN  # the least space between two columns
_SAME_SPOT = 2  # points


class PdfLine(NamedTuple):
    text: str
    left: float
    down: float
    mapped: bool = True  # whether the font says which letters its shapes are


def read_pdf(path: Path) -> list[Paragraph]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            pages = _pages(document, path)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(f"{path.name} is locked. Save a copy without the password.") from None
        raise InputError(f"{path.name} is damaged, or not a PDF.") from None
    if _mostly_unmapped(pages):
        pages = _pages_by_font_tables(path)
    return read_lines(list(_lines(pages)))


def _pages(document: pdfium.PdfDocument, path: Path) -> list[list[PdfLine]]:
    name = path.name
    if len(document) > MAX_PAGES:
        raise InputError(f"{name} has {len(document):,} pages; the limit is {MAX_PAGES:,}.")
    pages, is_blank, pictures, characters = [], [], 0, 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            check_length(characters, name)
            pages.append(_drawn_once(_page_lines(text)))
            is_blank.append(not raw.FPDFPage_CountObjects(page))
            if text.count_chars() < _FEW_CHARACTERS:
                pictures += any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    if damaged := damaged_pages(path, is_blank):
        more = f" and {len(damaged) - 1:,} more" if damaged[1:] else ""
        raise InputError(
            f"{name} is damaged on page {damaged[0]}{more}, so text would be missing. Bring "
            "another copy, or print it to a new PDF to keep what can be read."
        )
    if not characters or 2 * pictures > len(pages):
        raise InputError(
            f"{name} is a scan: its pages hold no text. Run it through OCR and bring it again."
        )
    return pages


def _page_lines(page: pdfium.PdfTextPage) -> Iterator[PdfLine]:
    text = page.get_text_range(errors="replace")
    x, y = c_double(), c_double()
    done = units = 0
    in_columns = False
    for line in _LINE.finditer(text):
        units += len(text[done : line.start()].encode("utf-16-le")) // 2
        done = line.start()
        index = raw.FPDFText_GetCharIndexFromTextIndex(page, units)
        indexes = range(index, index + len(line[0]))
        letters = line[0]
        if _is_slanted(page, indexes[0]) or _is_slanted(page, indexes[-1]):  # a watermark
            upright = {
                i: c for i, c in zip(indexes, letters, strict=True) if not _is_slanted(page, i)
            }
            index, letters = next(iter(upright), -1), "".join(upright.values())
        elif in_columns or letters.partition("(")[0].isupper():
            # Two cues on one line start dual dialogue. Measuring every line would be slow.
            letters = _with_gutters(page, index, letters)
            in_columns = "   " in letters or (in_columns and not letters.isupper())
        if raw.FPDFText_GetCharOrigin(page, index, x, y):
            # Pages may lie on their side.
            turn = round(raw.FPDFText_GetCharAngle(page, index) / (math.pi / 2)) * math.pi / 2
            yield PdfLine(
                letters.replace("\ufffe", "-"),
                x.value * math.cos(turn) - y.value * math.sin(turn),
                -x.value * math.sin(turn) - y.value * math.cos(turn),
                not raw.FPDFText_HasUnicodeMapError(page, index),
            )


def _with_gutters(page: pdfium.PdfTextPage, index: int, letters: str) -> str:
    """PDFium puts one space for any gap. This puts as many as a wide gap has columns."""
    x, y = c_double(), c_double()

    def left(offset: int) -> float:
        raw.FPDFText_GetCharOrigin(page, index + offset, x, y)
        return x.value

    pieces, length, end = [], 0, 0
    for word in _WORD.finditer(letters):
        start, spaces, end = word.start(), word.start() - end, word.end()
        if length and left(start) - left(start - spaces - 1) > _GUTTER + _COLUMN:
            spaces = max(round((left(start) - left(0)) / _COLUMN) - length, 3)
        pieces.append(" " * min(spaces, 200) + word[0])
        length += len(pieces[-1])
    return "".join(pieces)


def _drawn_once(lines: Iterable[PdfLine]) -> list[PdfLine]:
    """Some programs draw a page's header twice, or make bold type by printing over it."""
    kept, spots = [], defaultdict[str, list[PdfLine]](list)
    for line in lines:
        same = spots[line.text.strip()]
        if all(math.dist(line[1:3], other[1:3]) > _SAME_SPOT for other in same[-100:]):
            kept.append(line)
            same.append(line)
    return kept


def _is_slanted(page: pdfium.PdfTextPage, index: int) -> bool:
    return abs(math.sin(2 * raw.FPDFText_GetCharAngle(page, index))) > 0.8


def _mostly_unmapped(pages: list[list[PdfLine]]) -> bool:
    """Unmapped codes are often plain ASCII all the same; where they are not, controls show it."""
    lines = [line for page in pages for line in page]
    return 4 * sum(not line.mapped and not line.text.isprintable() for line in lines) > len(lines)


def _pages_by_font_tables(path: Path) -> list[list[PdfLine]]:
    """Many Chinese and Japanese PDFs name their letters only inside the embedded font.

    pdfminer looks there and PDFium does not, but pdfminer is some twenty times slower.
    """
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTTextBox

    try:
        pages = [
            sorted(
                (
                    PdfLine(line.get_text(), line.x0, -line.y0)
                    for box in page
                    if isinstance(box, LTTextBox)
                    for line in box
                ),
                key=lambda line: (round(line.down), line.left),
            )
            for page in extract_pages(path, laparams=LAParams(boxes_flow=None))
        ]
    except Exception as error:  # damage surfaces in pdfminer as errors of any class
        raise InputError(f"{path.name} is damaged.") from error
    lines = [line for page in pages for line in page]
    if 4 * sum("(cid:" in line.text for line in lines) >= len(lines):
        raise InputError(f"{path.name} has fonts that hide their letters. Run it through OCR.")
    return pages


def _lines(pages: list[list[PdfLine]]) -> Iterator[Line]:
    steps = Counter(round(b.down - a.down) for page in pages for a, b in pairwise(page))
    usual = [step for step, count in steps.items() if step > 4 and count >= steps.total() / 12]
    leading = min(usual, default=12)
    if leading > 22 and all(line.text.isascii() for page in pages for line in page):
        leading = 12  # no two lines in this script touch
    margin = min((line.left for page in pages for line in page), default=0)
    for page in pages:
        above = None
        for line in page:
            if text := without_stars(clean_text(line.text)):
                step = abs(line.down - above.down) / leading if above else 2
                indent = min(round((line.left - margin) / _COLUMN), 200)
                gap, columns = min(max(int(step - 0.35), 0), 2), line.text * ("   " in line.text)
                yield Line(text, indent, gap, new_page=above is None, raw=columns)
                above = line
