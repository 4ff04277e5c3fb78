"""Confirmed links in exports, releases and downloads, and back from a file."""

import csv
import io
import json
import os

import pytest
from pyarrow.parquet import read_table

from annotator.administration.projects import create_project
from annotator.browsing import sheet
from annotator.importing.label_import import import_labels
from annotator.labelling.linking import reading
from annotator.labelling.linking.models import ConfirmedLinks
from annotator.projects.versions import Translator
from annotator.releases.exporting import export_labels
from annotator.releases.freezing import freeze
from annotator.releases.reading import release_folder
from tests.annotator.linkers import confirm, confirm_next, hold, links_of

LINKED = {
    "Mia hits Rex.": {"Mia": "MIA", "Rex": "REX"},
    "She hits him.": {"She": "STRANGER", "him": None},
    "The stranger shoots Mia.": {"stranger": "STRANGER", "Mia": "MIA"},
}


@pytest.fixture
def confirmed(film, ann):
    confirm_next(ann, LINKED["She hits him."])
    confirm_next(ann, {"Rex": "STRANGER"})  # in the repeat


def rows(folder):
    return [json.loads(line) for line in (folder / "train.jsonl").read_text().splitlines()]


def export(project, folder, format="jsonl"):
    folder.mkdir()
    return export_labels(project, format, folder).report.notes()


def links_in(folder):
    return {row["text"]: links_of(row["events"]) for row in rows(folder)}


def test_an_export_holds_no_proposal(project, film, tmp_path):
    assert export(project, tmp_path / "out") == []
    assert "character" not in (tmp_path / "out/train.jsonl").read_text()


def test_an_export_holds_confirmed_links_or_counts_them(project, confirmed, tmp_path):
    [note] = export(project, tmp_path / "native")
    assert links_in(tmp_path / "native") == LINKED and "repeated sentence's own links" in note
    assert "confidence" not in (tmp_path / "native/train.jsonl").read_text()
    assert any("character left out" in note for note in export(project, tmp_path / "c", "conll"))


def test_a_release_holds_names_only_with_its_text(project, confirmed, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    with release_folder(freeze(project, "whole", by=None)) as folder:
        assert links_in(folder) == LINKED
        assert "own links: 1." in (folder / "README.md").read_text()
    with release_folder(freeze(project, "bare", by=None, text=False, answers=True)) as folder:
        everything = "".join(path.read_text() for path in folder.iterdir() if path.is_file())
        everything += str([read_table(path).to_pylist() for path in folder.glob("tables/*")])
    assert "those of 3 sentences are left out" in everything
    assert not any(name in everything for name in ("MIA", "REX", "STRANGER"))


def test_links_come_back_from_an_export(project, film, ann, tmp_path):
    [scene] = hold(ann)
    scene["sentences"][1]["events"][0]["arguments"][0] |= {"characters": ["MIA", "STRANGER"]}
    confirm(ann, scene, {"She": None})
    export(project, out := tmp_path / "out")
    other = create_project("other", by=None)
    import_labels(other, [out], accept=True)
    export(other, tmp_path / "again")
    assert [row["events"] for row in rows(tmp_path / "again")] == [r["events"] for r in rows(out)]

    ConfirmedLinks.objects.filter(sentence__film=film).delete()
    import_labels(project, [out], accept=True)
    export(project, tmp_path / "restored")
    assert rows(tmp_path / "restored") == rows(out)


def test_an_import_replaces_neither_peoples_links_nor_takes_proposals(project, confirmed, tmp_path):
    export(project, out := tmp_path / "out")
    file = out / "train.jsonl"
    file.write_text(file.read_text().replace('"STRANGER"', '"ZOE"'))
    import_labels(project, [out], accept=True)
    export(project, tmp_path / "after")
    assert links_in(tmp_path / "after") == LINKED

    file.write_text(file.read_text().replace('"character"', '"link_confidence": 0.5, "character"'))
    other = create_project("other", by=None)
    assert "proposals" in import_labels(other, [out], accept=True).report.notes()[0]
    assert not ConfirmedLinks.objects.filter(sentence__project=other).exists()


def test_the_page_the_sheet_and_the_edge_list_agree(film, admin, ann, run_jobs):
    def download(table):
        body = {"film": film.pk, "format": "csv", "table": table}
        job = admin.post(f"{admin.base}/sheets", body).json()
        run_jobs()
        content = admin.get(f"{admin.base}/sheets/{job['id']}").getvalue()
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))

    confirm_next(ann)
    expected = [("MIA", "REX", True)] * 2 + [("STRANGER", "MIA", False), ("MIA", "REX", False)]
    page = admin.get(f"{admin.base}/films/{film.pk}/interactions").json()
    assert [(*s["events"][0]["pairs"][0], s["confirmed"]) for s in page["sentences"]] == expected
    assert [
        (row["Attacker character"], row["Victim character"], row["links"] == "confirmed")
        for row in download("events")
    ] == expected
    assert [(e["Source"], e["Target"], e["Weight"], e["Confirmed"]) for e in download("edges")] == [
        ("MIA", "REX", "3", "2"),
        ("STRANGER", "MIA", "1", "0"),
    ]
    assert admin.post(f"{admin.base}/sheets", {"table": "edges"}).status_code == 400


def test_another_process_gives_a_sheet_the_same_links(project, confirmed, film, monkeypatch):
    def sheet_rows():
        reading.forget_readings()
        [story] = sheet.linked_films([film], Translator(project), suggestions=False)
        return list(sheet.event_rows(story))

    own = sheet_rows()
    monkeypatch.setattr(sheet, "FEWEST_FILMS", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    monkeypatch.delattr(reading, "_resolver")  # so that this process cannot read the film
    assert sheet_rows() == own and any("MIA" in row for row in own)
