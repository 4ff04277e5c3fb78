"""Real Celery workers, on the embedded broker or on TEST_REDIS_URL."""

import os
import signal
from datetime import timedelta

import pytest
from click.testing import CliRunner
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F

from annotator.commands import main
from annotator.core.database_version import OUTDATED
from annotator.jobs import lifecycle, supervisor
from annotator.jobs.lifecycle import cancel, live_workers
from annotator.jobs.models import UNFINISHED, Job
from annotator.jobs.runner import Runner
from tests.probes.jobs import die, echo, linger
from tests.services import Redis, installed, is_running, until


@pytest.fixture
def probed(shared_database, monkeypatch, pytestconfig):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.probes.settings")
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))


def ended(job):
    return until(Job.objects.filter(pk=job.pk).exclude(state__in=UNFINISHED).first)


def lingering(project, tmp_path):
    """The job, and the ids of its worker, its process and that one's helper."""
    job = linger.start(project, by=None, tidied=str(tmp_path / "tidied"))
    return job, *map(int, until(Job.objects.filter(pk=job.pk, progress=0.5).first).message.split())


def test_light_jobs_pass_a_model_job_which_can_be_cancelled(probed, project, admin, tmp_path):
    with supervisor.workers(["light", "model"]):
        job, _, child, helper = lingering(project, tmp_path)
        behind = linger.start(project, by=None)
        light = ended(echo.start(project, by=None, word="李"))
        assert (light.state, light.result["word"]) == ("done", "李")
        assert light.result["nice"] > os.nice(0) or os.nice(0) == 19
        assert admin.get(f"/api/jobs/{job.pk}").json()["no_worker"] is False

        cancel(behind, by=None)
        assert admin.post(f"/api/jobs/{job.pk}/cancel").status_code == 202
        assert ended(job).state == "cancelled"
        assert (ended(behind).state, ended(behind).attempt) == ("cancelled", 0)
        assert (tmp_path / "tidied").exists()
        until(lambda: not is_running(child) and not is_running(helper))
    assert not live_workers()


@pytest.mark.parametrize("victim", ["worker", "job"])
def test_a_killed_job_resumes_and_leaves_no_process(probed, project, tmp_path, victim):
    with supervisor.workers(["model"]):
        job, worker, child, helper = lingering(project, tmp_path)
        os.kill(worker if victim == "worker" else child, signal.SIGKILL)
        job = ended(job)
        assert (job.state, job.attempt) == ("done", 2)
        assert not is_running(child) and not is_running(helper)


def test_a_stopped_worker_hands_its_job_back(probed, project, tmp_path):
    with supervisor.workers(["model"]):
        job, *processes = lingering(project, tmp_path)
    job.refresh_from_db()
    assert (job.state, job.losses) == ("queued", 0)
    until(lambda: not any(map(is_running, processes)))


def test_a_lost_message_is_sent_again_and_a_deadly_job_fails(probed, project):
    unsent = Job.objects.create(project=project, kind="echo", queue="light")
    deadly = die.start(project, by=None)
    with supervisor.workers(["light"]):
        assert ended(unsent).state == "done"
        deadly = ended(deadly)
    assert (deadly.state, deadly.attempt) == ("failed", 3)
    assert "died 3 times" in deadly.error


def test_a_lost_message_is_sent_again_between_two_jobs(probed, project, monkeypatch):
    sent = []
    monkeypatch.setattr(lifecycle, "send", sent.append)
    lost, other = (Job.objects.create(project=project, kind="echo", queue="light") for _ in "12")
    Job.objects.update(touched_at=F("touched_at") - lifecycle.RESEND_AFTER)
    Runner("light").run(other.pk)
    assert sent == [lost]


@pytest.mark.skipif(not installed(), reason="needs Redis")
@pytest.mark.parametrize("is_back_in_time", [True, False])
def test_a_worker_goes_on_after_redis_failed_during_its_job(
    probed, project, tmp_path, monkeypatch, capfd, is_back_in_time
):
    with Redis() as broker:
        monkeypatch.setenv("REDIS_URL", broker.url)
        with supervisor.workers(["model"]):
            job, *_ = lingering(project, tmp_path)
            broker.crash()
            if is_back_in_time:
                broker.start()
            cancel(job, by=None)
            assert ended(job).state == "cancelled"
            if not is_back_in_time:
                until(lambda: "Couldn't ack" in capfd.readouterr().err)
                broker.start()
            following = Job.objects.create(project=project, kind="echo", queue="model")
            assert ended(following).state == "done"


def test_a_busy_worker_leaves_messages_to_the_others(probed, project, tmp_path):
    for _ in "12":
        linger.start(project, by=None, tidied=str(tmp_path / "tidied"))
    Job.objects.update(touched_at=F("touched_at") + timedelta(hours=1))  # so no sweep sends them
    running = Job.objects.filter(state="running")
    with supervisor.workers(["model"]):
        until(running.exists)
        with supervisor.workers(["model"]):
            until(lambda: running.count() == 2)
            assert len(set(running.values_list("worker"))) == 2


def test_a_worker_older_than_the_database_stops_and_says_so(probed, project, tmp_path, capfd):
    recorder, later = MigrationRecorder(connection), ("jobs", "9999_later")
    with supervisor.workers(["model"]):
        job, *processes = lingering(project, tmp_path)
        recorder.record_applied(*later)
        try:
            until(lambda: OUTDATED in capfd.readouterr().err)
            job.refresh_from_db()
            assert (job.state, job.attempt, job.losses) == ("queued", 1, 0)
            assert not live_workers() and not any(map(is_running, processes))
            assert OUTDATED in CliRunner().invoke(main, ["worker", "--check"]).output
        finally:
            recorder.record_unapplied(*later)
        assert ended(job).state == "done"
