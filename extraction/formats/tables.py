"""Write CSV and Excel: a row for each argument, and one for an event or sentence with none."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

from extraction.events import Sentence, Span
from extraction.formats.records import json_line
from extraction.formats.report import Report
from extraction.schema import Schema

COLUMNS = (
    *("split", "id", "document", "text", "event", "type"),
    *("trigger", "trigger_start", "trigger_end", "role", "concept"),
    *("argument", "argument_start", "argument_end", "extra"),
)
SHEET_ROWS = 2**20
CELL_LENGTH = 32_767
# A spreadsheet that expects another separator ignores our quotes, and starts a cell after each one.
_FORMULA = re.compile(r'^(?=[=+\-@\t\r])|(?<=[;|\t\r\n])(?="*+[=+\-@])')

Cell = str | int | float
Cells = list[Cell]


def write_csv(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    write_csv_sheet(
        folder / f"{split}.csv", _columns(schema), _rows(split, sentences, schema), report
    )


def write_excel(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    write_excel_sheet(
        folder / f"{split}.xlsx", _columns(schema), _rows(split, sentences, schema), report
    )


def write_csv_sheet(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]], report: Report | None = None
) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        for number, row in enumerate(map(list, chain([columns], rows)), 1):
            for column, cell in enumerate(row):
                if isinstance(cell, str) and _FORMULA.search(cell):
                    row[column] = _FORMULA.sub("'", cell)
                    if report:
                        where = f"{path.name}, row {number}"
                        report.lose("cell given a ' so that it holds no formula", where)
            writer.writerow(row)


def write_excel_sheet(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]], report: Report | None = None
) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": datetime(1980, 1, 1, tzinfo=UTC)})  # the same bytes again
        bold = book.add_format({"bold": True})

        def new_sheet() -> Any:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(columns):
                sheet.write_string(0, column, name, bold)
                sheet.set_column(column, column, 70 if name in ("text", "sentence") else 14)
            return sheet

        sheet, number = new_sheet(), 0
        for row in rows:
            if (number := number + 1) == SHEET_ROWS:
                sheet, number = new_sheet(), 1
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(number, column, cell)
                elif cell:
                    if report and len(cell) > CELL_LENGTH:
                        where = f"{path.name}, row {number + 1}"
                        report.lose(f"cell cut to Excel's {CELL_LENGTH:,} characters", where)
                    sheet.write_string(number, column, cell)


def _columns(schema: Schema) -> list[str]:
    return [*COLUMNS, *(f"attribute:{name}" for name in schema.attributes)]


def _rows(split: str, sentences: Iterable[Sentence], schema: Schema) -> Iterator[Cells]:
    for sentence in sentences:
        extra = json_line(dict(sentence.extra)).rstrip() if sentence.extra else ""
        for row, values in _sentence_rows(sentence, schema):
            row = [split, sentence.id, sentence.document, sentence.text, *row]
            attributes = (values.get(name, "") for name in schema.attributes)
            yield [*row, *[""] * (len(COLUMNS) - len(row) - 1), extra, *attributes]


def _sentence_rows(sentence: Sentence, schema: Schema) -> Iterator[tuple[Cells, dict[str, str]]]:
    """Each row's cells, and its event's attributes with their defaults filled in."""

    def cells(span: Span) -> Cells:
        return [sentence.text[span.start : span.end], *span]

    if not sentence.events:
        yield [], {}
    for number, event in enumerate(sentence.events, 1):
        head = [number, event.type, *cells(event.trigger)]
        values = {name: own[0] for name, own in schema.attributes_of(event.type).items()}
        values.update(event.attributes or ())
        if not event.arguments:
            yield head, values
        for argument in event.arguments:
            role = argument.role
            yield [*head, role, schema.roles[role], *cells(argument.span)], values
