"""What starts by itself follows from stored state, and the Models page's counts are true."""

import subprocess
import sys
from datetime import timedelta
from itertools import islice

import pytest
from django.utils import timezone

from annotator.jobs.lifecycle import cancel
from annotator.jobs.models import Job
from annotator.jobs.upkeep import start_due_work
from annotator.labelling import corrections
from annotator.labelling.models import Suggestion
from tests.annotator.learning.studio import get, label, retrain, toys, wait


def retrains():
    start_due_work()
    return list(Job.objects.filter(kind="retrain").values_list("arguments", "user"))


def test_automatic_retraining_needs_no_signal_and_is_not_retried_at_every_label(project, admin):
    label(project, toys(50))  # a bulk write, which sends no signal
    assert retrains() == []
    admin.patch(f"{admin.base}/learning", {"retrain_every": 53})
    label(project, toys(2, "b"))
    assert retrains() == []
    label(project, toys(1, "c"))
    assert retrains() == retrains() == [({"quick": True}, None)]

    Job.objects.update(state="failed")
    label(project, toys(52, "d"))
    assert len(retrains()) == 1
    state = get(admin, "learning")
    assert (state["new_labels"], state["labels_until_update"]) == (105, 1)
    label(project, toys(1, "e"))
    assert len(retrains()) == 2


@pytest.mark.parametrize("end", ["cancelled", "failed"])
def test_a_retrain_that_makes_no_model_leaves_the_count_of_new_labels(
    project, admin, run_jobs, monkeypatch, tmp_path, end
):
    admin.patch(f"{admin.base}/learning", {"retrain_every": 80})
    label(project, toys(60))
    monkeypatch.setenv("SCENEMARK_ENCODER", str(tmp_path))
    job = admin.post(f"{admin.base}/retrain").json()
    if end == "cancelled":
        admin.post(f"/api/jobs/{job['id']}/cancel")
    run_jobs()
    state = get(admin, "learning")
    assert (state["retrain"]["state"], state["new_labels"]) == (end, 60)
    assert state["labels_until_update"] == 20


def test_new_labels_are_counted_from_the_moment_that_a_model_took_its_own(
    project, admin, run_jobs, briefly
):
    label(project, toys(50))
    admin.post(f"{admin.base}/retrain")
    label(project, toys(7, "b"))  # while the job waits, so the model learns from these too
    run_jobs()
    assert get(admin, "learning")["new_labels"] == 0
    label(project, toys(3, "c"))
    project.models.update(created_at=timezone.now() + timedelta(hours=2))
    assert get(admin, "learning")["new_labels"] == 3


def test_a_cancel_before_the_clock_was_set_back_stops_no_later_job(
    project, admin, install, run_jobs
):
    wait(project, toys(5, "w"))
    install()
    cancel(Job.objects.get(), by=None)
    Job.objects.update(finished_at=timezone.now() + timedelta(hours=2))
    admin.post(f"{admin.base}/preannotate")
    run_jobs()
    assert Suggestion.objects.count() == 5


def test_after_a_roll_back_the_scores_on_show_are_the_live_models(
    project, admin, install, run_jobs, briefly
):
    install()
    retrain(admin, run_jobs)
    for version in (2, 1):
        admin.post(f"{admin.base}/models/{version}/live")
        assert get(admin, "learning")["live"]["scores"] == get(admin, f"models/{version}")["scores"]


def test_the_state_says_whether_there_is_a_test_set(project, admin):
    label(project, toys(3))
    assert get(admin, "learning")["test_set"] == "none"
    wait(project, toys(3, "w"), film="test film", split="test")
    assert get(admin, "learning")["test_set"] == "unlabelled"
    label(project, toys(3, "t"), film="test film", split="test")
    assert get(admin, "learning")["test_set"] == "labelled"


def test_the_web_process_and_the_workers_sweep_load_no_torch():
    code = (
        "import sys, django; django.setup(); import annotator.urls, annotator.learning.jobs;"
        "print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "annotator.learning.training" in done.stdout.split()
    assert not {"torch", "transformers"} & set(done.stdout.split())


def test_corrected_labels_count_toward_the_next_retrain(project, admin):
    rows = label(project, toys(50))
    admin.patch(f"{admin.base}/learning", {"retrain_every": 53})
    plan = corrections.Plan("Removed events", project.schema_version)
    marked = (s for s in corrections.standing_labels(project, (r.pk for r in rows)) if s.events)
    for standing in islice(marked, 3):
        plan.add(standing, ())
    corrections.apply(plan, "No events", by=admin.member)
    assert len(retrains()) == 1


def test_settings_from_an_older_page_are_refused(admin):
    url, seen = f"{admin.base}/learning", {"revision": get(admin, "learning")["revision"]}
    for _ in range(2):  # a retry is harmless
        assert admin.patch(url, {"retrain_every": 100, **seen}).status_code == 200
    refused = admin.patch(url, {"retrain_every": 500, **seen}).json()
    assert (refused["code"], refused["current"]["retrain_every"]) == ("stale", 100)


def test_the_page_keeps_a_refused_change_and_saves_it_beside_the_newer_one(admin, open_page):
    from playwright.sync_api import expect

    page = open_page(admin, "/p/toys/models")
    page.get_by_label("Update the model automatically").check()
    admin.patch(f"{admin.base}/learning", {"replace_imported": True})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Check the settings, and save again.")).to_be_visible()
    expect(page.get_by_label("Replace imported suggestions")).to_be_checked()
    page.errors.clear()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    choices = get(admin, "learning")["choices"]
    assert (choices["retrain_every"], choices["replace_imported"]) == (200, True)
