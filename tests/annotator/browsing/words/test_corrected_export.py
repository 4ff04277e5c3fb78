import json

import pytest
from click.testing import CliRunner

from annotator.commands import main
from annotator.releases.exporting import export_labels
from tests.annotator.words import TO_FIGHT, add_punches, correct, fight, label_of, preview, undo


@pytest.fixture
def exported(project, tmp_path):
    """`exported(change)` exports the labels, and lets `change` edit each row."""

    def export(change):
        folder = tmp_path / "export"
        folder.mkdir(exist_ok=True)
        export_labels(project, "jsonl", folder)
        for path in folder.glob("*.jsonl"):
            rows = [json.loads(line) for line in path.read_text().splitlines()]
            path.write_text("".join(f"{json.dumps(row | change(row))}\n" for row in rows))
        return folder

    return export


@pytest.fixture
def upload(admin, run_jobs, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"

    def send(folder):
        files = [path.open("rb") for path in folder.glob("*.jsonl")]
        url = f"{admin.base}/corrections/uploads"
        job = admin.post(url, {"files": files}, format="multipart").json()["id"]
        run_jobs()
        return {"action": "import", "upload": job}

    return send


def as_fight(row):
    return {"events": [fight(row["text"])]}


def test_a_corrected_export_is_imported_undone_and_imported_again(project, admin, exported, upload):
    sentences = add_punches(project) + add_punches(project, 0, 1, 0, "test")
    body = upload(exported(as_fight))
    shown = preview(admin, body)
    assert (shown["labels"], shown["held_out"]) == (4, 1)
    undo(admin, correct(admin, body))
    assert label_of(sentences[5]) == []
    correct(admin, body)
    assert all(label_of(sentence) == [fight(sentence.text)] for sentence in sentences)


def test_an_old_export_does_not_take_back_later_work(project, admin, exported, upload):
    add_punches(project)
    folder = exported(lambda row: {} if row["events"] else as_fight(row))
    correct(admin, TO_FIGHT)
    shown = preview(admin, upload(folder))
    assert shown["labels"] == 1
    why = "The row repeats a label that has been replaced since"
    assert {"why": why, "sentences": 2} in shown["left_alone"]


def test_a_models_output_corrects_nothing_in_dev_or_test(project, admin, exported, upload):
    for split in "train", "dev", "test":
        add_punches(project, 0, 1, 0, split)

    def predicted(row):  # in test it finds no event, so no confidence stands in that row
        return {"events": [{**fight(row["text"]), "confidence": 0.9}] * ("test" not in row["text"])}

    assert [c["split"] for c in preview(admin, upload(exported(predicted)))["changes"]] == ["train"]


def test_a_file_with_a_fault_is_refused_whole(project, admin, exported, upload):
    add_punches(project)
    body = upload(exported(lambda row: {"events": [{**fight(row["text"]), "type": "Dance"}]}))
    assert "line 1" in admin.get(f"/api/jobs/{body['upload']}").json()["error"]
    assert admin.post(f"{admin.base}/corrections/preview", body).status_code == 409


def test_the_command_previews_applies_and_undoes(project, admin, ann, exported, monkeypatch):
    monkeypatch.setattr("annotator.commands.database.open_database", lambda: None)
    unmarked = add_punches(project)[-1]
    folder = str(exported(as_fight))

    def run(*arguments, by="admin"):
        return CliRunner().invoke(main, ["correct", "movies", "--by", by, *arguments])

    assert "no admin named 'ann'" in run(folder, by="ann").stderr
    assert "needs a --reason" in run(folder, "--apply").stderr
    *changes, total = map(json.loads, run(folder).stdout.splitlines())
    assert (len(changes), total["labels"], label_of(unmarked)) == (3, 3, [])
    applying = folder, "--apply", "--reason", "Checked.", "--revision"
    assert "changed since the preview" in run(*applying, "other").stderr
    done = json.loads(run(*applying, total["revision"]).stdout)
    assert (done["person"], label_of(unmarked)) == ("admin", [fight(unmarked.text)])
    assert json.loads(run("--undo", str(done["id"])).stdout)["labels"] == 3
    assert label_of(unmarked) == []
