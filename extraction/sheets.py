"""Rows of CSV, TSV and Excel files, found by the names of their columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from extraction.decoding import read_text
from extraction.errors import InputError
from extraction.screenplay.limits import (
    MAX_FILE_BYTES,
    MAX_SHEET_ROWS,
    MAX_WORKBOOK_NODES,
    check_file,
    check_office_file,
)

SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods")
HEADER_WITHIN = 50  # rows
MAX_CELLS = 10_000_000  # of all worksheets, empty cells included

Columns = Mapping[str, Sequence[str]]  # each column -> the headers it may have, best first
Table = Iterable[Sequence[str]]

_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_OPENING_QUOTE = r'(?<![^{0}\r\n]) *+(?:("(?:[^"]|"")*+")(?![^{0}\r\n])|("[^{0}\r\n]*))'


class MissingColumn(InputError):
    """The sheet has no header with the first of the columns asked for."""


class _Size:
    """How much has been read. A few bytes of Excel can stand for many cells, or long ones."""

    def __init__(self, name: str) -> None:
        self.name, self.cells, self.characters = name, 0, 0

    def add(self, row: Sequence[str]) -> Sequence[str]:
        self.cells += len(row) or 1
        self.characters += sum(map(len, row))
        if self.cells > MAX_CELLS or self.characters > MAX_FILE_BYTES:
            limit = (
                f"{MAX_CELLS:,} cells"
                if self.cells > MAX_CELLS
                else f"{MAX_FILE_BYTES:,} characters"
            )
            raise InputError(f"{self.name} holds more than the limit of {limit}.")
        return row


def read_rows(path: Path, columns: Columns) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row under the header, with its number. Only the first column must exist."""
    check_file(path)
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods"):
        raise InputError(f"{path.name} is a {suffix} file. Save it as .xlsx or CSV.")
    tables = _worksheets(path) if suffix in (".xlsx", ".xlsm") else [_text_table(path, columns)]
    found, size = False, _Size(path.name)
    for table in tables:
        rows = enumerate(map(size.add, table), 1)
        header = next((r for _, r in islice(rows, HEADER_WITHIN) if _places(r, columns)), None)
        if header is None:
            continue
        found = True
        places = _places(header, columns)
        for number, row in rows:
            if not suffix.startswith(".xls") and any(map(str.strip, row[len(header) :])):
                raise InputError(
                    f"{path.name}, row {number}: it has more cells than the header. "
                    "Put quotes around text that holds the separator."
                )
            if any(map(str.strip, row)) and row != header:
                yield (
                    number,
                    {key: row[i].strip() if i < len(row) else "" for key, i in places.items()},
                )
    if not found:
        names = " or ".join(f"'{name}'" for name in next(iter(columns.values()))[:2])
        raise MissingColumn(f"{path.name} has no column headed {names}.")


def _places(row: Sequence[str], columns: Columns) -> dict[str, int]:
    """Where each column is, if this row is the header."""
    cells = [" ".join(cell.casefold().replace("_", " ").split()) for cell in row]
    places = {}
    for key, names in columns.items():
        if name := next((name for name in names if name in cells), None):
            places[key] = cells.index(name)
    return places if next(iter(columns)) in places else {}


def _text_table(path: Path, columns: Columns) -> Iterator[list[str]]:
    text = read_text(path)
    opening = text[:100_000].splitlines()[:HEADER_WITHIN]

    def header_width(separator: str) -> int:
        rows = (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in opening
        )
        return max((len(row) for row in rows if _places(row, columns)), default=0)

    separator = max(_NO_SEPARATOR + _SEPARATORS, key=header_width)
    if separator in ("\t", _NO_SEPARATOR):
        text = re.sub(_OPENING_QUOTE.format(separator), _enclosed, text)
    lines = io.StringIO(text, newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from rows
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "its quotes do not pair up"
        raise InputError(f"{path.name}, line {rows.line_num}: {cause}.") from None


def _enclosed(cell: re.Match[str]) -> str:
    """People type these files by hand, so a quote is text unless a pair encloses the whole cell."""
    return cell[1] or '"' + cell[2].replace('"', '""') + '"'


def _worksheets(path: Path) -> Iterator[Table]:
    import openpyxl

    check_office_file(path, MAX_WORKBOOK_NODES)
    with path.open("rb") as file:
        try:
            sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
        except Exception as error:  # openpyxl has no error class for a damaged file
            raise InputError(f"{path.name} is damaged, or not an Excel file.") from error
        for sheet in sheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some programs write wrong ones
                yield _cells(sheet.iter_rows(values_only=True), path.name)


def _cells(rows: Iterator[Sequence[object]], name: str) -> Table:
    try:
        for row in islice(rows, MAX_SHEET_ROWS):
            yield ["" if value is None else str(value) for value in row]
        more = next(rows, None) is not None
    except Exception as error:
        raise InputError(f"{name} is damaged.") from error
    if more:
        raise InputError(f"{name} has a worksheet past Excel's limit of {MAX_SHEET_ROWS:,} rows.")
