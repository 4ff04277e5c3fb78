import csv
import json

import openpyxl
import pyarrow.parquet
import pytest

from extraction.errors import InputError
from extraction.formats.writing import WRITERS, staged

DRAW = 'Mia draws "Old  Betsy"--then opens fire.'
SHOT = "Exchange of Fire", "opens fire", ("Attacker", "Mia"), ("Weapon", "Old  Betsy")


@pytest.mark.parametrize("format", WRITERS)
def test_no_labels_give_a_folder_with_the_schema(export, format):
    folder, losses = export(format)
    assert (losses, (folder / "schema.json").exists()) == ({}, True)


def test_textee_cuts_a_token_rather_than_move_a_label(export, labelled):
    folder, losses = export(
        "textee", labelled("Mia outruns 李雷.", ("Chase", "runs", ("Victim", "雷")))
    )
    row = json.loads((folder / "train.json").read_text("utf-8"))
    assert row["tokens"] == ["Mia", "out", "runs", "李", "雷", "."]
    assert row["event_mentions"][0]["trigger"] == {"text": "runs", "start": 2, "end": 3}
    entity = {"id": "s1-E0", "text": "雷", "start": 4, "end": 5, "entity_type": "person"}
    entity["mention_type"] = "UNK"
    assert (row["entity_mentions"], losses) == ([entity], {})


@pytest.mark.parametrize("format", ["textee", "dygie", "conll"])
def test_token_formats_count_a_label_that_they_trim(export, labelled, format):
    folder, losses = export(format, labelled("Mia hits Rex.", ("Fight", "hits ")))
    assert losses["label trimmed of the white space at its edge"] == 1
    assert "1 × label trimmed" in (folder / "LOSSES.txt").read_text("utf-8")


def test_dygie_has_inclusive_ends_and_counts_long_triggers(export, labelled):
    folder, losses = export("dygie", labelled(DRAW, SHOT))
    row = json.loads((folder / "train.json").read_text())
    assert row["events"] == [[[[9, "Exchange of Fire"], [0, 0, "Attacker"], [3, 4, "Weapon"]]]]
    assert row["ner"] == [[[0, 0, "person"], [3, 4, "item"]]]
    assert row["sentences"][0][3:5] == ["Old", "Betsy"]
    assert losses == {"trigger of several tokens cut to its first": 1}


def test_conll_gives_each_event_a_block_and_counts_overlaps(export, labelled):
    fight = "Fight", "打", ("Attacker", "李雷"), ("Victim", "雷打了")
    folder, losses = export("conll", labelled("李雷打了", fight, ("Exchange of Fire", "打")))
    assert (folder / "train.triggers.conll").read_text("utf-8") == (
        "李\tO\n雷\tO\n打\tB-Fight\n了\tO\n\n"
    )
    assert (folder / "train.arguments.conll").read_text("utf-8") == (
        "李\tO\tB-Attacker\n雷\tO\tI-Attacker\n打\tB-Fight\tO\n了\tO\tO\n\n"
        "李\tO\tO\n雷\tO\tO\n打\tB-Exchange_of_Fire\tO\n了\tO\tO\n\n"
    )
    assert sum(count for what, count in losses.items() if "overlaps" in what) == 2


def test_parquet_keeps_its_types_when_the_first_rows_have_no_event(export, labelled):
    rows = [labelled("Rain."), labelled(DRAW, SHOT, scene=2)]
    folder, _ = export("parquet", *rows)
    back = pyarrow.parquet.read_table(folder / "train.parquet").to_pylist()
    assert [row["events"] for row in back] == [row.to_json()["events"] for row in rows]
    assert back[1]["extra"] == '{"scene": 2}'


def test_csv_has_a_row_an_argument_and_no_formula(export, labelled):
    folder, losses = export("csv", labelled(DRAW, SHOT), labelled("=1+1"), labelled("- Run!"))
    with (folder / "train.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["text"], row["role"], row["argument"]) for row in csv.DictReader(file)]
    assert rows[:2] == [(DRAW, "Attacker", "Mia"), (DRAW, "Weapon", "Old  Betsy")]
    assert rows[2:] == [("'=1+1", "", ""), ("'- Run!", "", "")]
    assert [*losses.values()] == [2]


def test_excel_cells_stay_text(export, labelled):
    texts = ["=1+1", "- Run!", "<r><t>Mia & Rex</t></r>", "http://example.com", "Zoë\n🔥"]
    folder, losses = export("xlsx", *(labelled(text, id="007") for text in texts))
    rows = list(openpyxl.load_workbook(folder / "train.xlsx").active)[1:]
    assert [(r[1].value, r[3].value, r[3].data_type) for r in rows] == [
        ("007", t, "s") for t in texts
    ]
    assert losses == {}


def test_a_failed_export_leaves_the_earlier_one(tmp_path):
    (tmp_path / "train.jsonl").write_text("earlier")
    with pytest.raises(InputError, match="No space"), staged(tmp_path) as folder:
        (folder / "train.jsonl").write_text("half")
        raise OSError(28, "No space left on device")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("train.jsonl", "earlier")]


def test_an_export_does_not_replace_a_folder_of_files(save, tmp_path):
    edited = save("train/a.ann", "edited in brat")
    with pytest.raises(InputError, match="already holds files"), staged(tmp_path) as folder:
        (folder / "train").mkdir()
    assert edited.exists()


@pytest.mark.parametrize("separator", ",;\t|")
def test_csv_text_is_no_formula_whatever_the_separator(export, labelled, separator):
    texts = ["Mia hits;=1+1;Rex", "a\t@SUM(1)", "a\n=1+1", 'a;"=1+1";b', "a,=1+1", "a|+1", "a;;-1"]
    folder, _ = export("csv", *(labelled(text, id=text) for text in texts))
    with (folder / "train.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert len(cells) > len(texts)
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
