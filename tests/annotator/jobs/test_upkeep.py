import os

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from annotator.core.files import keep
from annotator.jobs import kinds
from annotator.jobs.execution import execute
from annotator.jobs.kinds import Run, Stopped, job_kind, starts_due_work
from annotator.jobs.lifecycle import cancel, claim, requeue
from annotator.jobs.models import Job, JobQueue
from annotator.jobs.upkeep import start_due_work, tidy_ended
from annotator.projects.models import Project
from extraction.errors import InputError
from tests.probes.jobs import echo


@pytest.mark.parametrize(
    "end", ["done", "failed", "cancelled", "cancelled while queued", "died three times"]
)
def test_every_end_is_tidied_once_and_nothing_before_it(project, end):
    tidied = []

    @job_kind("untidy", JobQueue.LIGHT, tidy=lambda job: tidied.append(job.state))
    def untidy(run):
        if end == "failed":
            raise InputError("No.")
        return {}

    job = untidy.start(project, by=None, upload=keep(ContentFile(b"script")))
    left = [job.arguments["upload"], f"{Run(job).folder}/checkpoint"]
    default_storage.save(left[1], ContentFile(b"weights"))
    for _ in range(2):
        requeue(Run(claim(job.pk, "one")).row(), lost=True)
    tidy_ended()
    assert not tidied and all(map(default_storage.exists, left))

    if end != "cancelled while queued":
        job = claim(job.pk, "one")
    if end.startswith("cancelled"):
        cancel(job, by=None)
    elif end != "died three times":
        execute(job)
    requeue(Run(job).row(), lost=True)
    tidy_ended()
    tidy_ended()
    assert tidied == ["failed" if end == "died three times" else end.split()[0]]
    assert not any(map(default_storage.exists, left))


def test_old_files_go_unless_an_unfinished_job_names_them(project):
    old, needed, new = (keep(ContentFile(b"")) for _ in range(3))
    for name in (old, needed):
        os.utime(default_storage.path(name), (0, 0))
    echo.start(project, by=None, files={"a.txt": needed})
    cancel(echo.start(project, by=None), by=None)
    tidy_ended()
    assert list(map(default_storage.exists, (old, needed, new))) == [False, True, True]


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_job_commits_its_end_with_its_work(project, cancelled):
    run = Run(claim(echo.start(project, by=None).pk, "one"))
    Job.objects.update(cancel_asked=cancelled)
    try:
        with transaction.atomic():
            Project.objects.update(name="Changed")
            run.finish({"name": "Changed"})
    except Stopped:
        pass
    requeue(run.row(), lost=True)  # the worker dies just after
    outcome = Job.objects.get().state, Project.objects.get().name
    assert outcome == (("cancelled", "Movies") if cancelled else ("done", "Changed"))


def test_a_faulty_check_does_not_stop_other_work_from_starting(project, monkeypatch, caplog):
    monkeypatch.setattr(kinds, "_DUE_CHECKS", list(kinds.due_checks()))
    starts_due_work(lambda: 1 / 0)
    starts_due_work(lambda: echo.start(project, by=None))
    start_due_work()
    assert Job.objects.get().kind == "echo" and "ZeroDivisionError" in caplog.text


def test_scratch_folders_of_dead_attempts_are_removed(project):
    job = echo.start(project, by=None)
    first = Run(claim(job.pk, "one"))
    with first.scratch() as abandoned:
        requeue(first.row(), lost=True)
        with Run(claim(job.pk, "two")).scratch() as own:
            assert own.exists() and not abandoned.exists()
        assert not own.exists()
