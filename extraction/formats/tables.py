"""Write CSV and Excel: a row for each argument, and one for an event or sentence with none."""

import csv
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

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
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Cells = list[str | int]


def write_csv(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with (folder / f"{split}.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for row in _rows(split, sentences, schema):
            for column, cell in enumerate(row):
                if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS):
                    report.lose("cell given a leading ' so that it is no formula", str(row[1]))
                    row[column] = f"'{cell}"
            writer.writerow(row)


def write_excel(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    from xlsxwriter import Workbook

    with Workbook(folder / f"{split}.xlsx", {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": datetime(1980, 1, 1, tzinfo=UTC)})  # the same bytes again
        bold, number = book.add_format({"bold": True}), SHEET_ROWS
        for row in _rows(split, sentences, schema):
            if number == SHEET_ROWS:
                sheet, number = book.add_worksheet(), 1
                sheet.write_row(0, 0, COLUMNS, bold)
                sheet.freeze_panes(1, 0)
                sheet.set_column(COLUMNS.index("text"), COLUMNS.index("text"), 70)
            for column, cell in enumerate(row):
                if isinstance(cell, int):
                    sheet.write_number(number, column, cell)
                elif cell:
                    if len(cell) > CELL_LENGTH:
                        report.lose(f"cell cut to Excel's {CELL_LENGTH:,} characters", str(row[1]))
                    sheet.write_string(number, column, cell)
            number += 1


def _rows(split: str, sentences: Iterable[Sentence], schema: Schema) -> Iterator[Cells]:
    for sentence in sentences:
        extra = json_line(dict(sentence.extra)).rstrip() if sentence.extra else ""
        for row in _sentence_rows(sentence, schema):
            row = [split, sentence.id, sentence.document, sentence.text, *row]
            yield [*row, *[""] * (len(COLUMNS) - len(row) - 1), extra]


def _sentence_rows(sentence: Sentence, schema: Schema) -> Iterator[Cells]:
    def cells(span: Span) -> Cells:
        return [sentence.text[span.start : span.end], *span]

    if not sentence.events:
        yield []
    for number, event in enumerate(sentence.events, 1):
        head = [number, event.type, *cells(event.trigger)]
        if not event.arguments:
            yield head
        for argument in event.arguments:
            yield [*head, argument.role, schema.roles[argument.role], *cells(argument.span)]
