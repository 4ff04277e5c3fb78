import json
import subprocess
import sys

import openpyxl
import pytest
from click.testing import CliRunner

from extraction.commands import main
from extraction.errors import InputError
from extraction.sources import sentences_in

SCRIPT = "INT. BARN - DAY\n\nMia grabs the fire\naxe. Rex runs.\n\nREX\nHelp me!\n"


@pytest.fixture
def rows(tmp_path):
    def rows(content, name="film.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(s.id, s.document, s.text) for s in sentences_in(path)]

    return rows


def test_a_script_gives_its_action(rows):
    assert rows(SCRIPT, "barn.txt") == [
        ("barn-1", "barn", "Mia grabs the fire axe."),
        ("barn-2", "barn", "Rex runs."),
    ]


def test_a_native_file_gives_its_lines(rows):
    assert rows('{"id": "a", "text": "One. Two."}\n', "film.jsonl") == [("a", "film", "One. Two.")]


@pytest.mark.parametrize(
    "content",
    [
        '\ufeffid;text\r\n007;"Mia runs; Rex waits."\r\n',
        "id,text\n007,Mia runs; Rex waits.\n",
        "ID\tSentence\tNotes\n007\tMia runs; Rex waits.\n".encode("utf-16"),
        "Our sentences, 2024\n\n Text , Id \n\n,\nMia runs; Rex waits., 007\n,\n",
        'sep=;\rid;text;\r007;"Mia runs; Rex waits.";\r',
        "id|text\n007|Mia runs; Rex waits.\nid|text\n",
    ],
)
def test_sheets_as_people_save_them(rows, content):
    assert rows(content) == [("007", "film", "Mia runs; Rex waits.")]


@pytest.mark.parametrize("text", ["Zoë’s gun fires.", "André runs.", "Mia pays £5 at the café."])
def test_windows_1252(rows, text):
    assert rows(f"text\r\n{text}\r\n".encode("cp1252")) == [("film-2", "film", text)]


def test_one_column_keeps_its_commas_and_quotes(rows):
    texts = ["Mia runs, and waits.", '"Stop!" she says.']
    assert [text for *_, text in rows("\n".join(["text", *texts]))] == texts


def test_excel(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Title"], [], ["id", "Film", "text"], [7, "barn", "Mia runs."], [], [8, "barn"]]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    (sentence,) = sentences_in(tmp_path / "a.xlsx")
    assert (sentence.id, sentence.document, sentence.text) == ("7", "barn", "Mia runs.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,words\n1,Mia runs.\n", "no column headed 'text' or 'sentence'"),
        ("a.csv", "id,text\n1,Mia runs, and waits.\n", "row 2: it has more cells than the header"),
        ("a.csv", 'id,text\n1,"Mia runs.\n2,Rex waits.\n', "quotes do not pair up"),
        ("a.csv", "text\n" + "a " * 10_001, "row 2: The text has 20,001 characters"),
        ("a.xlsx", "not a zip", "damaged"),
        ("a.xls", "old", "Save it as .xlsx"),
        ("a.txt", "INT. BARN - DAY\n\nREX\nHelp me!\n", "no action in it"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_their_cause(rows, name, content, cause):
    with pytest.raises(InputError, match=cause):
        rows(content, name)


def test_the_read_command(tmp_path):
    (tmp_path / "a.txt").write_text(SCRIPT)
    result = CliRunner().invoke(main, ["read", str(tmp_path / "a.txt")])
    assert [json.loads(line) for line in result.stdout.splitlines()][:2] == [
        {"kind": "heading", "scene": 1, "text": "INT. BARN - DAY", "lines": [1, 1]},
        {
            "kind": "action",
            "scene": 1,
            "text": "Mia grabs the fire axe. Rex runs.",
            "lines": [3, 4],
        },
    ]


def test_a_native_file_loads_no_format_library(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Mia runs."}')
    program = (
        "import pathlib, sys; from extraction.sources import sentences_in;"
        "list(sentences_in(pathlib.Path(sys.argv[1]))); print(*sys.modules)"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-c", program, tmp_path / "a.jsonl"], text=True
    )
    assert not {"chardet", "ftfy", "lxml", "openpyxl", "pypdfium2", "docx"} & set(loaded.split())


@pytest.mark.parametrize("text", ["Zoë hits Rex.", "Ocean’s Eleven", "José’s gun", "It’s 40° out."])
@pytest.mark.parametrize("before", ["", "Mia waits.\r\n\r\n" * 200], ids=["short", "long"])
def test_windows_1252_with_few_accents(rows, before, text):
    assert rows(f"{before}{text}".encode("cp1252"), "a.txt")[-1][2] == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("李雷", "gb18030"),
        ("李雷走進車站，看見了韓梅。", "big5"),
        ("Иван открывает дверь и входит в комнату.", "cp1251"),
        ("ミアはレックスを殴る。太郎が部屋に入る。", "cp932"),
    ],
)
def test_other_languages_in_their_own_encodings(rows, text, encoding):
    assert rows(f"text\r\n{text}\r\n".encode(encoding))[0][2] == text


def test_quoted_and_typed_cells_share_a_tab_separated_file(rows):
    content = 'id\ttext\n1\t"Stop!" she says.\n2\t"""Go,""\nhe says."\n3\t"Run\n'
    assert [row[2] for row in rows(content)] == ['"Stop!" she says.', '"Go,"\nhe says.', '"Run']
