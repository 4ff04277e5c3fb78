import errno
from datetime import timedelta

import pytest
from django.db.models import F

from annotator.jobs.execution import execute
from annotator.jobs.kinds import Run, Stopped, job_kind
from annotator.jobs.lifecycle import cancel, claim, report_in, sweep
from annotator.jobs.models import Job, JobQueue, Worker
from extraction.errors import InputError
from tests.probes.jobs import echo

MINUTE = timedelta(minutes=1)


def test_a_job_says_when_no_worker_is_running(project, admin):
    path = f"/api/jobs/{echo.start(project, by=None).pk}"
    report_in("gpu", "model", "CPU")
    assert admin.get(path).json()["no_worker"] is True
    report_in("cpu", "light", "CPU")
    assert admin.get(path).json()["no_worker"] is False
    Worker.objects.update(seen_at=F("seen_at") - MINUTE)
    assert admin.get(path).json()["no_worker"] is True


def test_a_message_that_arrives_twice_runs_once(project):
    job = echo.start(project, by=None)
    assert claim(job.pk, "one") and not claim(job.pk, "two")


def test_a_silent_worker_loses_its_job_and_its_say(project):
    first = claim(echo.start(project, by=None).pk, "one")
    sweep("light", idle=False)
    assert claim(first.pk, "two") is None
    Job.objects.update(touched_at=F("touched_at") - MINUTE)
    sweep("light", idle=False)
    assert claim(first.pk, "two").losses == 1

    with pytest.raises(Stopped):
        Run(first).progress(0.5, "still here")
    execute(first)
    assert Job.objects.values_list("state", "worker").get() == ("running", "two")


def test_a_cancel_reaches_a_job_whose_worker_is_gone(project):
    cancel(claim(echo.start(project, by=None).pk, "one"), by=None)
    Job.objects.update(touched_at=F("touched_at") - MINUTE)
    sweep("light", idle=False)
    assert Job.objects.get().state == "cancelled"


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (InputError("Line 3 has \0\ud83d."), "Line 3 has \\0\\ud83d."),
        (OSError(errno.ENOSPC, "?"), "The disk is full. Free some space, then try again."),
        (KeyError("x"), "KeyError: 'x'"),
    ],
    ids=["input", "disk", "fault"],
)
def test_a_failed_job_says_why(project, run_jobs, error, shown):
    @job_kind("fail", JobQueue.LIGHT)
    def fail(run):
        raise error

    fail.start(project, by=None)
    assert [(job.state, job.error) for job in run_jobs()] == [("failed", shown)]
