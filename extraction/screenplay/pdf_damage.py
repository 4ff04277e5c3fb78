"""Find the pages of a PDF whose drawing commands are damaged.

PDFium draws what it can of such a page and reports nothing, so the commands are checked here.
"""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream, resolve1

_MOST_BYTES = 2**24  # of one stream; a page of a script has a few thousand
_SHOWS_TEXT = re.compile(rb"[^\s(<][)>][\s\]]{0,20}T[jJ]")
_NO_COMMAND = re.compile(rb"[\x01-\x08\x0e-\x1f]")
_FLUSHED = b"\x00\x00\xff\xff"  # some programs end a compressed stream so, with no checksum


def damaged_pages(path: Path, is_blank: Sequence[bool]) -> list[int]:
    """Their numbers, from 1. `is_blank` says for each page whether PDFium drew nothing on it."""
    try:
        with path.open("rb") as file:
            parser = PDFParser(file)
            document = PDFDocument(parser)
            parser.fallback = True  # read to `endstream`, since stated lengths are often wrong
            pages = zip(PDFPage.create_pages(document), is_blank, strict=True)
            return [
                number
                for number, (page, blank) in enumerate(pages, 1)
                if any(_is_damaged(resolve1(part), blank) for part in page.contents)
                or (blank and "Contents" in page.attrs and resolve1(page.attrs["Contents"]) is None)
            ]
    except Exception:  # pdfminer fails, with errors of any class, on files that PDFium reads well
        return []


def _is_damaged(stream: object, is_blank: bool) -> bool:
    if not isinstance(stream, PDFStream):
        return is_blank
    filters = [name for name, _ in stream.get_filters()]
    if not filters or filters[-1] not in LITERALS_FLATE_DECODE:
        return is_blank and _draws_something(stream.get_data())
    stream.attrs["Filter"] = filters[:-1]  # pdfminer too would pass over the damage
    commands = _inflated(stream.get_data())
    return commands is None or (is_blank and _draws_something(commands))


def _inflated(packed: bytes) -> bytes | None:
    """None if it is cut short, or fails its checksum."""
    if not packed.strip():
        return b""
    inflater = zlib.decompressobj()
    try:
        commands = inflater.decompress(packed, _MOST_BYTES)
    except zlib.error:
        return None
    is_whole = inflater.eof or inflater.unconsumed_tail or packed.rstrip().endswith(_FLUSHED)
    return commands if is_whole else None


def _draws_something(commands: bytes) -> bool:
    return bool(_SHOWS_TEXT.search(commands) or _NO_COMMAND.search(commands))
