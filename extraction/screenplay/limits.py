"""Limits on scripts and sheets. A long feature script is 0.4 MB of text, or 200 pages."""

import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO
from xml.parsers import expat

from extraction.errors import InputError

MB = 1_000_000
MAX_FILE_BYTES = 100 * MB
MAX_SCRIPT_CHARACTERS = 5_000_000
MAX_PAGES = 2_000
MAX_UNPACKED_DOCUMENT_BYTES = 200 * MB
MAX_SENTENCE_LENGTH = 1_000
MAX_PARAGRAPHS = 100_000
MAX_DOCUMENT_NODES = 3_000_000  # XML elements and attributes, which are all held in memory
MAX_WORKBOOK_NODES = 15_000_000  # a worksheet is read a row at a time
MAX_SHEET_ROWS = 2**20
MAX_CHILDREN = 100_000  # of one XML element, other than those of Excel below
_EXCEL_CHILDREN = {
    "sheets": 1_000,
    "sheetData": MAX_SHEET_ROWS,
    "row": 2**14,
    **dict.fromkeys(("sst", "calcChain"), 3_000_000),
}


def check_file(path: Path, limit: int = MAX_FILE_BYTES) -> None:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if not size:
        raise InputError(f"{path.name} is empty.")
    if size > limit:
        raise InputError(f"{path.name} is {size / MB:,.0f} MB; the limit is {limit // MB:,} MB.")


def check_length(characters: int, name: str) -> None:
    if characters > MAX_SCRIPT_CHARACTERS:
        raise InputError(
            f"{name} holds over {MAX_SCRIPT_CHARACTERS:,} characters, the limit for one script."
        )


def check_paragraphs(count: int, name: str) -> None:
    if count > MAX_PARAGRAPHS:
        raise InputError(f"{name} holds more than the limit of {MAX_PARAGRAPHS:,} paragraphs.")


def check_nodes(nodes: int, limit: int, name: str) -> None:
    if nodes > limit:
        raise InputError(f"{name} holds more than the limit of {limit:,} XML tags and attributes.")


def check_office_file(path: Path, max_nodes: int) -> None:
    """Measure an office file, which is a zip of XML, before a library loads it whole."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MAX_UNPACKED_DOCUMENT_BYTES:
                limit = MAX_UNPACKED_DOCUMENT_BYTES // MB
                raise InputError(
                    f"{path.name} unpacks to {size // MB:,} MB; the limit is {limit} MB."
                )
            counter = _NodeCounter(path.name, max_nodes)
            for member in archive.infolist():
                with archive.open(member) as part:
                    counter.read(part)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        LookupError,
        ValueError,
        OSError,
    ):
        raise InputError(
            f"{path.name} is locked with a password, damaged, or not a {path.suffix} file."
        ) from None


class _NodeCounter:
    """Streams XML, and stops at the first element that goes past a limit."""

    def __init__(self, name: str, limit: int) -> None:
        self.name, self.limit, self.nodes = name, limit, 0

    def read(self, part: IO[bytes]) -> None:
        tags, room = [""], [1]  # the open elements, and how many more children each may have

        def start(tag: str, attributes: dict[str, str]) -> None:
            self.nodes += 1 + len(attributes)
            check_nodes(self.nodes, self.limit, self.name)
            room[-1] -= 1
            if room[-1] < 0:
                raise InputError(
                    f"{self.name} holds more than the limit of {_children(tags[-1]):,} "
                    f"paragraphs, rows, cells or other items in one place (<{tags[-1][:40]}>)."
                )
            tags.append(tag)
            room.append(_children(tag))

        def end(tag: str) -> None:
            del tags[-1], room[-1]

        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = start, end
        with suppress(expat.ExpatError):  # a picture, or damage that the library will report
            while chunk := part.read(MB):
                parser.Parse(chunk)


def _children(tag: str) -> int:
    return _EXCEL_CHILDREN.get(tag.rpartition(":")[2], MAX_CHILDREN)
