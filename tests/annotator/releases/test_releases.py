import hashlib
import json
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotator.commands import main
from annotator.corpus.models import Film
from annotator.importing.label_import import import_labels
from annotator.labelling.rounds import send_back
from annotator.releases.freezing import freeze
from annotator.releases.reading import compare_releases, export_release
from tests.annotator.administration.make_samples import SAMPLES
from tests.annotator.label_files import ROWS, content, dataset, rows_of, unzip
from tests.support import EXAMPLE, SHOOTS, Person, accept, add_sentences, suggest

FIRE = SHOOTS["type"]


@pytest.fixture
def release(admin, run_jobs):
    """Freeze through the API, and give the release's files."""

    def release(name, **options):
        response = admin.post(f"{admin.base}/releases", {"name": name, **options})
        assert response.status_code == 202, response.content
        assert {(job.state, job.error) for job in run_jobs()} == {("done", "")}
        return unzip(fetch(admin, name))

    return release


@pytest.fixture
def adjudicated(project, ann, bo, cy):
    (sentence,) = add_sentences(project, EXAMPLE)
    suggest(sentence, SHOOTS)
    ann.answer(SHOOTS), bo.answer(), cy.answer(SHOOTS, queue="adjudicate", note="ZEBRA")
    return sentence


def fetch(admin, name):
    return content(admin.get(f"{admin.base}/releases/{name}/download"))


def rename(admin, old, new):
    body = {"action": "rename_type", "name": old, "to": new}
    assert admin.post(f"{admin.base}/schema/changes", body).status_code == 201


def test_nothing_that_happens_later_changes_a_release(project, admin, adjudicated, release):
    files, first = release("v1"), fetch(admin, "v1")
    rename(admin, "Exchange of Fire", "Shooting")
    accept(add_sentences(project, "Rain.")[0])
    project.guidelines = "Other rules."
    project.save(update_fields=["guidelines"])
    assert fetch(admin, "v1") == first
    (listed,) = admin.get(f"{admin.base}/releases").json()
    assert listed["sha256"] == hashlib.sha256(first).hexdigest()
    sums = dict(line.split()[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    assert rows_of(release("v2")["train.jsonl"])[0]["events"][0]["type"] == "Shooting"


def test_a_name_is_plain_and_used_once(project, admin, release):
    def status(name):
        return admin.post(f"{admin.base}/releases", {"name": name}).status_code

    assert status("v1") == 409  # nothing to release
    accept(add_sentences(project, "Rain.")[0])
    release("v1")
    assert [status(name) for name in ("V1", "../v2", "v 2", "v2.")] == [409, 400, 400, 400]


def test_the_card_is_written_from_the_records(project, admin, adjudicated, release):
    Film.objects.update(title="<img src=x> | Harbour", genre="Noir")
    card = release("v1")["README.md"].decode()
    assert admin.get(f"{admin.base}/releases/v1/card").json() == {"markdown": card}
    for fact in (
        "| Sentences | 1 | 0 | 0 |",
        "| Exchange of Fire | 1 | 0 | 0 |",
        "| Two people differed, and a third decided | 1 | 0 | 0 |",
        "People who labelled: 3.",
        "| One of the two annotators | 1 | 0 | 0 |",
        "| Trigger span and type | 0.000 |",
        r"| \<img src=x\> \| Harbour | Noir | train | 1 |",
    ):
        assert fact in card


def test_the_card_says_when_someone_worked_alone(project, ann, release):
    project.annotations_per_sentence = 1
    project.save()
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    card = release("v1")["README.md"].decode()
    assert "one annotation per sentence" in card
    assert "no shared sentences" in card


def test_answers_are_by_pseudonym_and_an_open_round_stays_blind(project, adjudicated, release):
    send_back(project, [adjudicated.pk], by=None)
    Person(project, "dee").answer()
    files = release("v1", answers=True)
    (row,) = rows_of(files["answers.jsonl"])
    assert row["id"] == rows_of(files["train.jsonl"])[0]["id"]
    assert [(a["queue"], a["saw_suggestion"], a["events"]) for a in row["answers"]] == [
        ("annotate", True, [SHOOTS]),
        ("annotate", False, []),
        ("adjudicate", False, [SHOOTS]),
    ]
    assert len({answer["person"] for answer in row["answers"]}) == 3
    assert not any(word in data for data in files.values() for word in (b'"ann"', b"ZEBRA"))
    assert "answers.jsonl" not in release("v2")


def test_text_from_scripts_never_crosses_splits(project, release, tmp_path):
    accept(add_sentences(project, "Rain.")[0])
    accept(add_sentences(project, "Rain.", film="other", split="test")[0])
    project.label_set.update(source="agreed")
    files = release("v1")
    assert [len(rows_of(files[f"{split}.jsonl"])) for split in ("train", "test")] == [0, 1]
    assert b"their text is in another split: 1." in files["README.md"]


def test_a_release_without_text_holds_none_of_its_words(project, admin, adjudicated, release):
    project.guidelines = ""
    project.save()
    files = release("v1", text=False, answers=True)
    assert not any(word in data for data in files.values() for word in (b"Peter", b"shoots"))
    assert rows_of(files["train.jsonl"])[0]["events"][0]["trigger"] == {"start": 30, "end": 36}
    assert admin.post(f"{admin.base}/releases/v1/exports").status_code == 400


def test_a_comparison_counts_changes_but_not_renames(project, admin, run_jobs, tmp_path):
    import_labels(project, [dataset(tmp_path)], accept=True)
    first = freeze(project, "v1", by=None)
    import_labels(
        project, [dataset(tmp_path, {"dev": [{**ROWS["dev"][0], "events": []}]})], accept=True
    )
    accept(add_sentences(project, "Sun.")[0])
    rename(admin, "Exchange of Fire", "Shooting")
    project.refresh_from_db()
    second = freeze(project, "v2", by=None, text=False)
    job = admin.post(f"{admin.base}/release-comparisons", {"before": "v1", "after": "v2"}).json()
    run_jobs()
    got = json.loads(content(admin.get(f"{admin.base}/downloads/{job['id']}")))
    assert got["sentences"] == {
        "added": 1,
        "removed": 0,
        "relabelled": 1,
        "moved": 0,
        "unchanged": 2,
    }
    assert got["schema"] == {"added": ["type Shooting"], "removed": ["type Exchange of Fire"]}
    assert [example["id"] for example in got["examples"]] == ["009"]
    assert compare_releases(second, first)["sentences"]["removed"] == 1


@pytest.mark.parametrize(
    ("change", "rows"),
    [
        ({"action": "retire_type", "name": FIRE}, {FIRE: (1, 0), "Travel": (1, 1)}),
        (
            {"action": "merge_type", "name": FIRE, "to": "Travel"},
            {FIRE: (1, 0), "Travel": (1, 2)},
        ),
        ({"action": "retire_role", "name": "Weapon"}, {FIRE: (1, 1), "Travel": (1, 1)}),
    ],
)
def test_a_schema_change_that_alters_labels_shows_in_a_comparison(
    project, admin, tmp_path, change, rows
):
    import_labels(project, [dataset(tmp_path)], accept=True)
    first = freeze(project, "v1", by=None)
    assert admin.post(f"{admin.base}/schema/changes", change).status_code == 201
    rename(admin, "Death", "Demise")
    project.refresh_from_db()
    second = freeze(project, "v2", by=None)
    got = compare_releases(first, second)
    assert (got["sentences"]["relabelled"], got["sentences"]["unchanged"]) == (1, 2)
    assert {row["type"]: (row["before"], row["after"]) for row in got["events"]} == rows
    assert got["examples"][0]["before"] == [SHOOTS]
    assert compare_releases(second, first)["sentences"] == got["sentences"]


@pytest.mark.parametrize("call", ["card", "download", "exports"])
def test_a_name_that_no_release_can_have_is_not_found(admin, call):
    ask = admin.post if call == "exports" else admin.get
    assert ask(f"{admin.base}/releases/a%00/{call}").status_code == 404


def test_a_release_of_version_0_1_is_served_converted_and_compared(project, admin, tmp_path):
    with ZipFile(SAMPLES / "0.1.zip") as backup:
        (data,) = (backup.read(name) for name in backup.namelist() if "releases/" in name)
    files = unzip(data)
    about = json.loads(files["release.json"])
    old = project.releases.create(
        **{key: about[key] for key in ("name", "text", "answers", "counts")},
        file=default_storage.save("releases/old.zip", ContentFile(data)),
        size=len(data),
        schema_version=1,
    )
    assert fetch(admin, old.name) == data
    card = admin.get(f"{admin.base}/releases/{old.name}/card").json()["markdown"]
    assert card.encode() == files["README.md"]
    export_release(old, "jsonl", tmp_path)
    assert (tmp_path / "train.jsonl").read_bytes() == files["train.jsonl"]
    import_labels(project, [tmp_path / "train.jsonl"], accept=True)
    bare = freeze(project, "bare", by=None, text=False)
    assert compare_releases(old, bare)["sentences"]["unchanged"] == 2
    assert fetch(admin, old.name) == data


def test_the_real_datasets_library_loads_a_downloaded_release(project, tmp_path, monkeypatch):
    def run(*arguments):
        result = CliRunner().invoke(main, ["release", *map(str, arguments)])
        assert result.exit_code == 0, result.output
        return result.stdout

    import_labels(project, [dataset(tmp_path / "in")], accept=True)
    made = json.loads(run("create", "movies", "v1"))
    assert json.loads(run("list", "movies")) == made
    run("download", "movies", "v1", "--out", tmp_path / "v1.zip")
    assert hashlib.sha256((tmp_path / "v1.zip").read_bytes()).hexdigest() == made["sha256"]
    run("download", "movies", "v1", "--out", tmp_path / "v1")
    run("download", "movies", "v1", "--out", tmp_path / "plain", "--format", "parquet")

    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    from datasets import load_dataset

    for folder in ("v1", "plain"):
        loaded = load_dataset(str(tmp_path / folder), cache_dir=str(tmp_path / "cache"))
        assert {split: list(rows["events"]) for split, rows in loaded.items()} == {
            "train": [[SHOOTS], []],
            "validation": [ROWS["dev"][0]["events"]],
        }
