"""Run by `test_new_field.py`, once it has given events a `mood` and arguments a `speaker`."""

from annotator.importing.label_import import import_labels
from extraction.formats.native import read_sentences
from extraction.formats.writing import write_dataset
from extraction.releases.refilling import refill
from tests.annotator.label_files import content, exported, rows_of, save, unzip
from tests.support import EXAMPLE, add_sentences, event

RUNS = "Mia runs to Rome."


def marked(text, *parts, **roles):
    made = event(text, *parts, **roles)
    return {**made, "mood": "grim", "arguments": [{**a, "speaker": "X"} for a in made["arguments"]]}


def new_fields(events):
    return [(e.get("mood"), [a.get("speaker") for a in e["arguments"]]) for e in events]


KEPT = [("grim", ["X"])]


def test_the_fields_survive(project, admin, ann, bo, cy, run_jobs, tmp_path):
    add_sentences(project, EXAMPLE)
    shot = marked(EXAMPLE, "Fight", "shoots", Victim="Ruth")
    draft = {"events": [shot]}
    assert ann.put(f"/api/assignments/{ann.next()['id']}/draft", draft).status_code < 300
    assert new_fields(ann.next()["draft"]) == KEPT
    ann.answer(shot), bo.answer({**shot, "mood": "calm"})
    assert KEPT in map(new_fields, cy.next("adjudicate")["answers"])  # a mood makes them differ
    cy.answer(shot, queue="adjudicate")

    row = {
        "text": RUNS,
        "split": "train",
        "events": [marked(RUNS, "travel", "runs", traveler="Mia")],
    }
    outcome = import_labels(project, [save(tmp_path / "rows.jsonl", row)], accept=True)
    assert not [what for what in outcome.report.counts() if "left out" in what]

    for action, name in (("rename_type", "Fight"), ("rename_role", "Victim")):
        body = {"action": action, "name": name, "to": f"New {name}"}
        assert admin.post(f"{admin.base}/schema/changes", body).status_code == 201
    project.refresh_from_db()
    rows = exported(project)["train"]
    assert [new_fields(row["events"]) for row in rows] == [KEPT, KEPT]
    assert rows[0]["events"][0]["arguments"][0]["role"] == "New Victim"

    body = {"name": "v1", "text": False, "answers": True}
    assert admin.post(f"{admin.base}/releases", body).status_code == 202
    assert {job.state for job in run_jobs()} == {"done"}
    (release := tmp_path / "v1.zip").write_bytes(
        content(admin.get(f"{admin.base}/releases/v1/download"))
    )
    files = unzip(release.read_bytes())
    assert [(new_fields(r["events"]), "text" in r) for r in rows_of(files["train.jsonl"])] == [
        (KEPT, False)
    ] * 2
    assert new_fields(rows_of(files["answers.jsonl"])[0]["answers"][0]["events"]) == KEPT

    (script := tmp_path / "script.txt").write_text(f"{EXAMPLE}\n\n{RUNS}\n")
    (filled := tmp_path / "filled").mkdir()
    refill(release, [script], filled)
    sentences = list(read_sentences(filled / "train.jsonl"))

    losses = {}
    for format in ("jsonl", "brat"):
        (out := tmp_path / format).mkdir()
        written = write_dataset(out, format, lambda s: sentences * (s == "train"), project.schema)
        losses[format] = written.report.counts()
    native = rows_of((tmp_path / "jsonl/train.jsonl").read_bytes())
    assert [new_fields(row["events"]) for row in native] == [KEPT, KEPT]
    assert losses == {
        "jsonl": {},
        "brat": {"event's mood left out": 2, "argument's speaker left out": 2},
    }
