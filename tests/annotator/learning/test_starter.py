from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.administration.projects import create_project
from annotator.core import files
from annotator.core.storage import listing
from annotator.jobs.execution import execute
from annotator.jobs.lifecycle import claim
from annotator.jobs.models import Job
from annotator.jobs.upkeep import start_due_work
from annotator.labelling.models import Suggestion
from annotator.learning import jobs, starter
from annotator.learning.models import Candidate, StarterModel
from annotator.learning.sources import rank_sources
from extraction.errors import InputError
from extraction.prediction.model import Model
from extraction.prediction.predictor import Prediction
from extraction.schema import Schema
from extraction.starter.building import Starter
from extraction.starter.lines import starter_sentences
from extraction.validation import parse_events
from tests.annotator.learning.studio import get, label, retrain
from tests.support import EXAMPLE, SHOOTS, Person, add_sentences, event

FIRE = "Exchange of Fire"


@pytest.fixture
def project(db, settings, monkeypatch, tiny_encoder):
    """A movie project. Its starter is trained on a few lines, once for all these tests."""
    settings.STARTER = True
    monkeypatch.setenv("SCENEMARK_ENCODER", str(tiny_encoder))
    yield create_project("movies", by=None, audit_share=0)
    for folder in ("starter", "models"):
        files.remove_folder(folder)


def builds(done):
    return [job.arguments["stage"] for job in done if job.kind == "build starter"]


def test_one_build_serves_every_movie_project_from_the_quick_stage_on(project, ann, run_jobs):
    other = create_project("more", by=None)
    unlike = create_project("drugs", by=None, schema=Schema((), {}, {"Dose": ()}))
    for each in (project, other, unlike):
        add_sentences(each, EXAMPLE, "A quiet room.", "Ruth runs away.")
    start_due_work()
    start_due_work()
    watcher = Person(other, "di", "admin")
    shown = get(watcher, "learning")["starter"]
    assert (shown["building"], shown["job"]["state"], shown["own_job"]) == (
        "quick",
        "queued",
        False,
    )

    done = run_jobs()
    assert [job.error for job in done] == [""] * len(done)
    assert [job.kind for job in done[:3]] == ["build starter", "preannotate", "preannotate"]
    assert builds(done) == ["quick", "full"]
    full = StarterModel.objects.get()
    assert listing("starter")[0] == [full.folder.removeprefix("starter/")]
    made = Suggestion.objects.values_list("sentence__project", "source", "model_version")
    assert set(made) == {(project.pk, "starter", full.pk), (other.pk, "starter", full.pk)}
    assert Candidate.objects.filter(project=project, model_version=-full.pk).exists()
    assert ann.next()["suggestion_source"] == "starter"
    assert get(Person(unlike, "ed", "admin"), "learning")["starter"] is None

    add_sentences(create_project("later", by=None), EXAMPLE)
    assert [job.kind for job in run_jobs()] == ["preannotate"]


def test_nothing_is_built_while_it_is_turned_off(project, admin, settings, run_jobs):
    settings.STARTER = False
    assert run_jobs() == []
    assert admin.post(f"{admin.base}/starter").status_code == 409
    settings.STARTER = True
    admin.patch(f"{admin.base}/learning", {"use_starter": False})
    assert run_jobs() == []


def test_turning_it_off_withdraws_its_suggestions(project, admin, ann, run_jobs):
    add_sentences(project, EXAMPLE)
    run_jobs()
    admin.patch(f"{admin.base}/learning", {"use_starter": False})
    run_jobs()
    assert ann.next()["suggestion_source"] == "template"


def test_a_failed_build_says_why_and_waits_to_be_tried_again(project, admin, monkeypatch, run_jobs):
    def offline(self, progress):
        raise InputError("The encoder could not be downloaded.")

    with monkeypatch.context() as patch:
        patch.setattr(Starter, "build", offline)
        assert len(run_jobs()) == 1
        assert "downloaded" in get(admin, "learning")["starter"]["job"]["error"]
        Job.objects.update(finished_at=timezone.now() - starter.RETRY_AFTER)
        assert len(run_jobs()) == 1
    first, second = (admin.post(f"{admin.base}/starter").json()["id"] for _ in range(2))
    assert first == second
    run_jobs()
    assert get(admin, "learning")["starter"]["stage"] == "full"
    assert admin.post(f"{admin.base}/starter").status_code == 409


def test_a_cancelled_build_stays_cancelled(project, admin, run_jobs):
    start_due_work()
    admin.post(f"/api/jobs/{Job.objects.get().pk}/cancel")
    assert run_jobs() == []


def test_lost_files_are_built_again_on_request(project, admin, run_jobs):
    run_jobs()
    files.remove_folder("starter")
    assert admin.post(f"{admin.base}/starter").status_code == 202
    assert builds(run_jobs()) == ["quick", "full"]


def test_the_build_steps_aside_for_a_job_that_waits(project, monkeypatch):
    monkeypatch.setattr(starter, "LOOK_SECONDS", 0)
    monkeypatch.setattr(Starter, "build", lambda self, progress: progress(0.5, "Training"))
    start_due_work()
    build = Job.objects.get()
    waiting = jobs.retrain.start(project, by=None)
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    execute(claim(build.pk, "test"))
    queued = Job.objects.filter(state="queued").order_by("pk")
    assert [job.kind for job in queued] == [waiting.kind, build.kind]
    assert not StarterModel.objects.exists()


def test_it_follows_renamed_merged_and_retired_types(project, admin, ann, monkeypatch, run_jobs):
    found = [SHOOTS, event(EXAMPLE, "Travel", "picks"), event(EXAMPLE, "Chase", "up")]
    predict = Model.predict

    def certain(self, texts, **options):
        for each in predict(self, texts, **options):
            yield Prediction(parse_events(found, EXAMPLE), vector=each.vector)

    run_jobs()
    monkeypatch.setattr(Model, "predict", certain)
    for change in (
        {"action": "rename_type", "name": FIRE, "to": "Gunfire"},
        {"action": "merge_type", "name": "Travel", "to": "Gunfire"},
        {"action": "retire_type", "name": "Chase"},
    ):
        response = admin.post(f"{admin.base}/schema/changes", change)
        assert response.status_code == 201, response.content
    add_sentences(project, EXAMPLE)
    admin.post(f"{admin.base}/preannotate")
    run_jobs()
    assert [each["type"] for each in ann.next()["suggestion"]] == ["Gunfire", "Gunfire"]


def test_a_retrain_builds_on_it_and_the_better_of_the_two_suggests(project, admin, run_jobs):
    lines = [line for line in starter_sentences() for _ in range(2)]
    label(project, [replace(line, text=f"{line.text} {n}") for n, line in enumerate(lines)])
    add_sentences(project, EXAMPLE)
    run_jobs()
    assert get(admin, "learning")["estimate"]["from_starter"]
    retrain(admin, run_jobs)
    model = project.models.get()
    assert get(admin, "learning")["live"]["taught_by"].keys() == {"starter"}

    for own, winner in ((0.1, "starter"), (0.9, "model")):
        model.report["starter_contest"].update(own=own, theirs=0.5)
        model.save()
        rank_sources(project)
        run_jobs()
        assert Suggestion.objects.get().source == winner
