"""Real workers that train a tiny model, while the live one must stay whole."""

import shutil
import subprocess
from datetime import timedelta

import pytest
from django.conf import settings
from django.db.models import F

from annotator.jobs.models import UNFINISHED, Job
from annotator.learning.jobs import retrain, start_retrain
from annotator.learning.state import state_of
from tests.annotator.learning.conftest import install, project, tiny_encoder, toy_model
from tests.faults.site import Command
from tests.services import until

__all__ = ["install", "project", "tiny_encoder", "toy_model"]

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def live_files(project):
    folder = settings.MEDIA_ROOT / state_of(project).live.folder
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def ended(job):
    return until(Job.objects.filter(pk=job.pk).exclude(state__in=UNFINISHED).first, 600)


def test_a_lost_message_and_a_worker_killed_in_training(shared_database, project, install):
    first, before = install(), live_files(project)
    Job.objects.all().delete()
    job = Job.objects.create(project=project, kind=retrain.name, queue="model")  # never sent
    row = Job.objects.filter(pk=job.pk)
    with Command("worker", "--queue", "model") as worker:
        until(row.filter(progress__gt=0.1).exists, 600)
        worker.crash()
        assert (row.get().state, state_of(project).live) == ("running", first)
        assert live_files(project) == before

        row.update(touched_at=F("touched_at") - timedelta(minutes=1))  # its silence is up
        worker.start()
        job = ended(job)
    assert (job.state, job.attempt, job.result["version"]) == ("done", 2, 2)
    assert all(path.read_bytes() == data for path, data in before.items())


def test_a_worker_whose_disk_is_full(shared_database, project, install):
    (scratch := settings.HOME / "scratch").mkdir(exist_ok=True)
    mount = 'mount -t tmpfs -o size=16k tmpfs "$0" && exec "$@"'
    small_disk = [*OWN_MOUNTS, "sh", "-c", mount, scratch]
    if not shutil.which("unshare") or subprocess.call([*small_disk, "true"]):
        pytest.skip("This system gives a process no mounts of its own.")
    first, before = install(), live_files(project)
    Job.objects.all().delete()
    with Command("worker", "--queue", "model", within=small_disk):
        job = ended(start_retrain(project, by=None))
    assert job.state == "failed" and "No space left" in job.error
    assert state_of(project).live == first and live_files(project) == before
