"""A corpus from elsewhere keeps its meaning through the database, the pages and releases."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from annotator.commands import main
from annotator.corpus.models import Sentence
from annotator.importing.label_import import import_labels
from annotator.labelling.context import context_of
from annotator.releases.exporting import export_labels
from annotator.releases.freezing import freeze
from annotator.releases.reading import export_release, release_folder
from tests.annotator.label_files import exported, save

TEXT = "Night falls.  Mia never hits Rex. Rex runs. She waits.\n"
ANN = (
    "T1\tHero 14 17\tMia\nT2\tDog 29 32\tRex\nT3\tHero 44 47\tShe\nT4\tFight 24 28\thits\n"
    "E1\tFight:T4 Attacker:T1 Victim:T2\nA1\tNegation E1\nR1\tOwns Arg1:T1 Arg2:T2\n"
    "*\tAlias T1 T3\n"
)


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "night.txt").write_text(TEXT)
    (folder / "night.ann").write_text(ANN)
    return folder


def run_import(*arguments):
    result = CliRunner().invoke(main, ["import", "movies", *map(str, arguments), "--accept-labels"])
    assert result.exit_code == 0, result.output
    return result.stderr


def attributes(project):
    project.refresh_from_db()
    return [
        event.get("attributes") for row in exported(project)["train"] for event in row["events"]
    ]


def test_a_negated_event_is_left_out_until_its_attribute_is_added(project, corpus):
    assert "To keep Polarity, import again with --add-attributes" in run_import(corpus)
    assert attributes(project) == []
    run_import(corpus, "--add-attributes")
    assert attributes(project) == [{"Polarity": "negated"}]
    assert Sentence.objects.count() == 4


@pytest.mark.parametrize("released", [False, True])
def test_a_document_is_written_back_whole(project, corpus, tmp_path, released):
    run_import(corpus, "--add-attributes")
    project.refresh_from_db()
    (out := tmp_path / "out").mkdir()
    if released:
        export_release(freeze(project, "v1", by=None), "brat", out)
    else:
        export_labels(project, "brat", out)
    assert [(out / f"train/night.{each}").read_text() for each in ("txt", "ann")] == [TEXT, ANN]


def test_an_annotator_sees_the_neighbours_text_and_nothing_more(project, corpus, tmp_path, ann):
    rows = [{"text": f"Take {n}.", "document": "reel", "scene": n // 3} for n in range(4)]
    import_labels(project, [corpus, save(tmp_path / "rows.jsonl", *rows)], accept=False)
    around = {s.text: context_of(s)[2:] for s in Sentence.objects.all()}
    assert around["Rex runs."] == (["Night falls.", "Mia never hits Rex."], ["She waits."])
    assert around["Take 0."] == ([], ["Take 1.", "Take 2."])
    assert around["Take 3."] == ([], [])
    shown = ann.post(f"{ann.base}/queues/annotate/next")
    sentence = shown.json()["sentence"]
    assert (sentence["before"], sentence["after"]) == around[sentence["text"]]
    assert b"Hero" not in shown.content


# In a process of its own, because its logging library closes this one's standard error.
LOAD = """
import json, sys, mlcroissant
for path in sys.argv[1:]:
    dataset = mlcroissant.Dataset(path)  # raises if it is not valid
    tables = {each.id: list(dataset.records(each.id)) for each in dataset.metadata.record_sets}
    print(json.dumps(tables, default=bytes.decode))
"""


def test_mlcroissant_validates_and_loads_a_release(project, corpus):
    run_import(corpus, "--add-attributes")
    project.refresh_from_db()
    with (
        release_folder(freeze(project, "v1", by=None)) as full,
        release_folder(freeze(project, "v2", by=None, text=False)) as bare,
    ):
        command = [sys.executable, "-c", LOAD, full / "croissant.json", bare / "croissant.json"]
        loaded = subprocess.check_output(command, text=True).splitlines()
    for tables, words in zip(map(json.loads, loaded), ["hits", None], strict=True):
        assert [*map(len, tables.values())] == [4, 1, 2, 1]
        assert tables["attributes"][0]["attributes/value"] == "negated"
        assert tables["events"][0].get("events/text") == words


@pytest.mark.usefixtures("transactional_db")
def test_the_preview_offers_to_add_the_attribute(project, admin, open_page, run_jobs, corpus):
    def work(name):
        with page.expect_response(lambda response: response.status == 202):
            page.get_by_role("button", name=name).click()
        run_jobs()

    page = open_page(admin, "/p/movies/datasets")
    page.get_by_label("Accepted, to train on").check()
    page.get_by_label("Labelled files").set_input_files(sorted(corpus.iterdir()))
    work("Preview")
    expect(page.get_by_text("the import leaves out 1 negated event")).to_be_visible()
    work("Add Polarity to the schema")
    expect(page.get_by_role("button", name="Add Polarity")).to_have_count(0)
    work("Import 4 sentences")
    expect(page.get_by_text("Imported 4 sentences: 4 accepted.")).to_be_visible()
    assert attributes(project) == [{"Polarity": "negated"}]
