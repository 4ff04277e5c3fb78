import errno
import io
import json
import zipfile

import pytest
from click.testing import CliRunner
from django.core.files.storage import FileSystemStorage

from annotator.administration.schema_changes import change_schema
from annotator.administration.schema_edits import Edit
from annotator.core import files
from annotator.core.storage import names_in
from annotator.jobs.execution import execute
from annotator.jobs.kinds import Run, Stopped
from annotator.jobs.lifecycle import cancel, claim, requeue
from annotator.jobs.models import Job
from annotator.jobs.upkeep import tidy_ended
from annotator.labelling.models import Suggestion
from annotator.learning.models import ModelVersion
from annotator.learning.scores import scores_by_version
from extraction.commands import main
from extraction.formats.native import read_dataset
from extraction.training import checkpoint
from tests.annotator.learning.studio import get, label, retrain, toys, wait


def download(admin, path, folder):
    response = admin.get(f"{admin.base}/{path}")
    assert response.status_code == 200
    zipfile.ZipFile(io.BytesIO(response.getvalue())).extractall(folder)
    return folder / response.filename.removesuffix(".zip")


def interrupt_at(monkeypatch, phrase, action):
    def progress(run, fraction, message):
        if message.startswith(phrase):
            action(run.job)
            raise Stopped

    monkeypatch.setattr(Run, "progress", progress)


def test_fifty_sentences_of_one_film_train_a_model_that_suggests(project, admin, ann, run_jobs):
    label(project, toys(49))
    wait(project, toys(20, "w"))
    refused = admin.post(f"{admin.base}/retrain")
    assert refused.status_code == 400
    assert "needs 50 accepted sentences, and this project has 49" in refused.json()["detail"]

    label(project, toys(1, "b"))
    first, second = admin.post(f"{admin.base}/retrain"), admin.post(f"{admin.base}/retrain")
    assert (first.status_code, second.status_code) == (202, 202)
    assert first.json()["id"] == second.json()["id"]
    assert [job.state for job in run_jobs()] == ["done", "done"]

    result = admin.get(f"/api/jobs/{first.json()['id']}").json()["result"]
    assert (result["version"], result["live"]) == (1, True)
    assert result["scores"]["trigger_cls"]["f1"] > 0.5
    assert any("held out to score on" in note for note in result["notes"])
    assert scores_by_version(project)[0]["scores"] == result["scores"]
    assert get(admin, "learning")["latest"]["held_out_scenes"]
    assert Suggestion.objects.filter(model_version=1).count() == 20
    assert ann.next()["suggestion"] is not None
    assert names_in("passing/jobs") == []


def test_labels_of_dev_films_alone_do_not_train(project, admin):
    label(project, toys(60), split="dev")
    assert "from training films" in admin.post(f"{admin.base}/retrain").json()["detail"]


def test_a_failed_run_says_why_and_does_not_block_the_next(
    project, admin, run_jobs, monkeypatch, tmp_path, briefly
):
    label(project, toys(50))
    with monkeypatch.context() as patch:
        patch.setenv("SCENEMARK_ENCODER", str(tmp_path))
        admin.post(f"{admin.base}/retrain")
        run_jobs()
    failed = get(admin, "learning")["retrain"]
    assert failed["state"] == "failed" and "could not be loaded" in failed["error"]
    assert retrain(admin, run_jobs).result["version"] == 1


def test_a_worse_model_waits_for_an_override_which_can_be_rolled_back(
    project, admin, run_jobs, install, briefly
):
    install()
    wait(project, toys(5, "w"))
    label(project, toys(10, "t"), film="test film", split="test")
    assert retrain(admin, run_jobs).result["live"] is False
    contest = get(admin, "models/2")["contest"]
    assert (contest["version"], contest["sentences"]) == (1, 60)
    assert contest["own"] < contest["theirs"]
    assert get(admin, "models/2")["test_scores"] is None

    for version in (2, 1):
        assert admin.post(f"{admin.base}/models/{version}/live").status_code == 204
        run_jobs()
        assert set(Suggestion.objects.values_list("model_version", flat=True)) == {version}
        assert (get(admin, "models/2")["test_scores"] is not None) == (version == 2)

    assert admin.delete(f"{admin.base}/models/1/weights").status_code == 409
    assert admin.delete(f"{admin.base}/models/2/weights").status_code == 204
    assert admin.post(f"{admin.base}/models/2/live").status_code == 409
    assert admin.get(f"{admin.base}/models/2/weights").status_code == 409
    assert admin.get(f"{admin.base}/models/2/labels").status_code == 200


def test_a_quick_retrain_records_its_labels_and_can_be_downloaded(
    project, admin, run_jobs, install, tmp_path
):
    install()
    new = toys(10, "n")
    label(project, new)
    job = retrain(admin, run_jobs, quick=True)
    assert get(admin, "models/2")["started_from"] == 1
    assert job.result["scores"]["trigger_cls"]["f1"] > 0.9  # far more than two epochs give
    label(project, toys(3, "z"))

    labels = read_dataset(download(admin, "models/2/labels", tmp_path))
    assert [(s.text, s.events) for s in labels.train] == [
        (s.text, s.events) for s in toys(120) + new
    ]
    assert len(labels.dev) == 60
    (tmp_path / "in.jsonl").write_text('{"text": "Mia stabs Rex . abc"}\n')
    model = download(admin, "models/2/weights", tmp_path)
    printed = CliRunner().invoke(main, ["predict", str(model), str(tmp_path / "in.jsonl")])
    assert [event["type"] for event in json.loads(printed.stdout)["events"]] == ["Fight"]


def test_the_live_model_is_scored_in_todays_names(project, admin, run_jobs, install, briefly):
    install()
    change_schema(project, Edit("rename_type", "Fight", to="Brawl"), version=None, by=None)
    job = retrain(admin, run_jobs, quick=True)
    assert any("The schema has changed" in note for note in job.result["notes"])
    details = get(admin, "models/2")
    assert details["contest"]["theirs"] > 0.9
    assert set(details["breakdown"]["triggers"]) == {"Brawl", "Travel"}


def test_a_cancelled_run_leaves_nothing(project, admin, monkeypatch):
    label(project, toys(50))
    job = claim(admin.post(f"{admin.base}/retrain").json()["id"], "test")
    interrupt_at(monkeypatch, "Training", lambda job: cancel(job, by=None))
    with pytest.raises(Stopped):
        execute(job)
    requeue(Run(job).row(), lost=False)
    assert names_in("passing/jobs") != []
    tidy_ended()
    assert not ModelVersion.objects.exists()
    assert names_in("passing/jobs") == []
    assert admin.post(f"{admin.base}/retrain").json()["id"] != job.pk


def test_a_stopped_run_goes_on_from_storage_with_the_same_labels(
    project, admin, run_jobs, monkeypatch, briefly
):
    label(project, toys(50))
    job = claim(admin.post(f"{admin.base}/retrain").json()["id"], "test")
    with monkeypatch.context() as patch, pytest.raises(Stopped):
        patch.setattr(checkpoint, "LEAST_INTERVAL", 0)
        interrupt_at(patch, "Scoring epoch", lambda job: None)
        execute(job)
    requeue(Job.objects.filter(pk=job.pk), lost=True)
    label(project, toys(20, "b"))
    result = run_jobs()[0].result
    assert any("went on from the checkpoint" in note for note in result["notes"])
    assert get(admin, "models/1")["labels"] < 50


def test_text_that_reaches_a_test_film_during_training_is_not_scored(
    project, admin, run_jobs, monkeypatch, briefly
):
    learnt, unseen = toys(60), toys(10, "t")
    label(project, learnt)
    label(project, toys(60, "d"), film="dev film", split="dev")
    arriving = [learnt + unseen]

    def progress(run, fraction, message):
        if message.startswith("Training") and arriving:
            label(project, arriving.pop(), film="test film", split="test")

    monkeypatch.setattr(Run, "progress", progress)
    retrain(admin, run_jobs)
    scored = get(admin, "models/1")["test_scores"]["trigger_cls"]["gold"]
    assert scored == sum(len(sentence.events) for sentence in unseen)


def test_a_cancel_at_the_last_moment_adds_no_version(
    project, admin, run_jobs, monkeypatch, briefly
):
    label(project, toys(50))
    job = claim(admin.post(f"{admin.base}/retrain").json()["id"], "test")

    def progress(run, fraction, message):
        if message == "Storing the model":
            cancel(job, by=None)

    monkeypatch.setattr(Run, "progress", progress)
    with pytest.raises(Stopped):
        execute(job)
    requeue(Run(job).row(), lost=False)
    run_jobs()
    assert not ModelVersion.objects.exists() and names_in("models") == []
    assert get(admin, "learning")["new_labels"] == 50


def test_a_full_disk_leaves_the_live_model_whole(
    project, admin, run_jobs, install, monkeypatch, briefly
):
    install()
    stored, save = names_in("models"), FileSystemStorage._save

    def save_until_full(storage, name, content):
        if name.endswith("network.safetensors"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return save(storage, name, content)

    monkeypatch.setattr(FileSystemStorage, "_save", save_until_full)
    admin.post(f"{admin.base}/retrain")
    run_jobs()
    state = get(admin, "learning")
    assert "No space left on device" in state["retrain"]["error"]
    assert state["live_version"] == state["latest"]["version"] == 1
    assert names_in("models") == stored


def test_a_live_model_whose_files_are_lost_is_replaced(project, admin, run_jobs, install, briefly):
    model = install()
    run_jobs()
    files.remove_folder(model.folder)
    result = retrain(admin, run_jobs, quick=True).result
    assert result["live"] and "Version 1 could not be used" in result["notes"][0]


def test_an_admin_chooses_only_among_the_installations_encoders(
    project, admin, run_jobs, monkeypatch, tmp_path, tiny_encoder, briefly
):
    url, other = f"{admin.base}/learning", str(tmp_path)
    assert admin.patch(url, {"encoder": other}).status_code == 400
    with monkeypatch.context() as patch:
        patch.setenv("SCENEMARK_ENCODERS", f"small, {other}")
        assert admin.patch(url, {"encoder": other}).json()["encoders"] == ["small", other]
    # This worker does not offer it, and a retrain's body has no say.
    label(project, toys(50))
    retrain(admin, run_jobs, encoder=other, start_from=other)
    assert get(admin, "models/1")["encoder"] == str(tiny_encoder)


def test_only_admins_retrain(project, cy):
    assert cy.post(f"{cy.base}/retrain").status_code == 403
