"""Small files that stand for huge ones are refused, with the limit's name."""

import io
import zipfile

import docx
import pytest
import xlsxwriter

from extraction import sheets
from extraction.errors import InputError
from extraction.sources import sentences_in

SHEET = "xl/worksheets/sheet1.xml"


def document():
    made = docx.Document()
    made.add_paragraph("Mia runs.")
    made.save(file := io.BytesIO())
    return file


def workbook():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["text", "Mia runs. " * 1000])
    return file


def padded(path, part, before, padding):
    """A good file, with `padding` put into one of its parts."""
    good = zipfile.ZipFile(document() if path.suffix == ".docx" else workbook())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in good.namelist():
            old = before.encode()
            content = good.read(name)
            assert name != part or old in content
            new = content.replace(old, padding.encode() + old, 1)
            archive.writestr(name, new if name == part else content)
    return path


@pytest.mark.parametrize(
    ("name", "part", "before", "unit", "times", "limit"),
    [
        ("a.docx", "word/document.xml", "<w:sectPr", "<w:p/>", 3_000_000, "100,000"),
        ("a.docx", "word/document.xml", "</w:p>", "<w:r/>", 200_000, "100,000"),
        ("a.docx", "word/styles.xml", "</w:styles>", "<w:style/>", 200_000, "100,000"),
        (
            "a.docx",
            "word/document.xml",
            "<w:sectPr",
            f"<w:sdt>{'<w:p/>' * 999}</w:sdt>",
            101,
            "100,000 paragraphs",
        ),
        ("a.xlsx", SHEET, "</sheetData>", '<row r="2000000000"/>', 1, "1,048,576 rows"),
        ("a.xlsx", SHEET, "</sheetData>", '<row><c r="XFD3"/></row>', 700, "10,000,000 cells"),
        ("a.xlsx", SHEET, "</row>", "<c/>", 20_000, "16,384"),
        ("a.xlsx", "xl/styles.xml", "</cellXfs>", "<xf/>", 200_000, "100,000"),
        (
            "a.xlsx",
            SHEET,
            "</sheetData>",
            '<row><c t="s"><v>1</v></c></row>',
            11_000,
            "100,000,000 characters",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_swollen_office_file_is_refused(tmp_path, name, part, before, unit, times, limit):
    path = padded(tmp_path / name, part, before, unit * times)
    with pytest.raises(InputError, match=f"limit (is|of) {limit}"):
        sum(1 for _ in sentences_in(path))


def test_a_final_draft_file_of_empty_paragraphs_is_refused(tmp_path):
    (path := tmp_path / "a.fdx").write_text(
        f"<FinalDraft><Content>{'<P/>' * 3_000_001}</Content></FinalDraft>"
    )
    with pytest.raises(InputError, match="limit of 3,000,000"):
        list(sentences_in(path))


def test_empty_rows_of_a_csv_file_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_CELLS", 1000, raising=False)
    (path := tmp_path / "a.csv").write_text("text\nMia runs." + "\n" * 2000)
    with pytest.raises(InputError, match="limit of 1,000 cells"):
        list(sentences_in(path))
