"""Declare a kind of job, as each app does in its `jobs.py`, and the `Run` that it is given."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils.module_loading import autodiscover_modules

from annotator.accounts.models import User
from annotator.core.files import TEMPORARY
from annotator.jobs.broker import send
from annotator.jobs.lifecycle import finish
from annotator.jobs.models import Job, JobQueue, JobState
from annotator.projects.models import Project
from extraction.events import Json

PROGRESS_SECONDS = 0.4
# How long a model job that nobody asked for may pause while the web server is at full stretch.
PAUSE_OVER_WORK, LONGEST_PAUSE_SECONDS = 3, 10
JOB_FOLDERS = f"{TEMPORARY}/jobs"


class Stopped(BaseException):
    """Raised inside a job that was cancelled or given to another worker."""


class Run:
    """One attempt at a job. A job whose worker dies runs again, so it must be safe to repeat."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self.arguments: Json = job.arguments
        self.folder = f"{JOB_FOLDERS}/{job.pk}"  # in storage, for every attempt until the job ends
        self._reported = 0.0

    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt owns it."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=JobState.RUNNING)

    def save(self, **fields: object) -> None:
        """Write to the job's row, or stop if this attempt no longer owns it."""
        if not self.row().update(**fields):
            raise Stopped

    def finish(self, result: Json) -> Json:
        """Record the job as done. Called last in a transaction, it commits with the job's work."""
        mine = self.row().filter(cancel_asked=False)
        if not finish(mine, JobState.DONE, result=result, progress=1, message=""):
            raise Stopped
        return result

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A local folder for this attempt. Those that killed workers left are removed first."""
        root = Path(settings.HOME) / "scratch"
        there = list(root.glob("*"))
        running = Job.objects.filter(state=JobState.RUNNING).values_list("pk", "attempt")
        in_use = {f"{pk}-{attempt}" for pk, attempt in running}
        for left in there:
            if left.name not in in_use:
                shutil.rmtree(left, ignore_errors=True)
        folder = root / f"{self.job.pk}-{self.job.attempt}"
        folder.mkdir(parents=True, exist_ok=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def progress(self, fraction: float, message: str) -> None:
        """Cheap enough to call in a loop."""
        if (worked := time.monotonic() - self._reported) >= PROGRESS_SECONDS:
            self.save(progress=fraction, message=message)
            if self._reported and self.job.queue == JobQueue.MODEL and self.job.user_id is None:
                _give_way(min(PAUSE_OVER_WORK * worked, LONGEST_PAUSE_SECONDS))
            self._reported = time.monotonic()


def _give_way(seconds: float) -> None:
    """A model keeps every core busy, so each request waits for one however `nice` the job is."""
    if write_lock := getattr(connection, "write_lock", None):
        write_lock.wait_for_a_lull(seconds)


JobFunction = Callable[[Run], Mapping[str, object]]  # gives the job's result


@dataclass(frozen=True)
class JobKind:
    name: str
    queue: JobQueue
    function: JobFunction
    tidy: Callable[[Job], object] | None

    def start(self, project: Project, *, by: User | None, **arguments: object) -> Job:
        job = Job.objects.create(
            project=project, user=by, kind=self.name, queue=self.queue, arguments=arguments
        )
        transaction.on_commit(lambda: send(job))
        return job


_KINDS: dict[str, JobKind] = {}
_DUE_CHECKS: list[Callable[[], object]] = []


def job_kind(
    name: str, queue: JobQueue, *, tidy: Callable[[Job], object] | None = None
) -> Callable[[JobFunction], JobKind]:
    """Declare a kind of job. `tidy` runs after any end is recorded, and must be safe to repeat."""

    def register(function: JobFunction) -> JobKind:
        _KINDS[name] = JobKind(name, queue, function, tidy)
        return _KINDS[name]

    return register


def starts_due_work(check: Callable[[], object]) -> Callable[[], object]:
    """Have every worker call `check` regularly, to start the jobs that stored state calls for."""
    _DUE_CHECKS.append(check)
    return check


def kind_named(name: str) -> JobKind:
    autodiscover_modules("jobs")
    return _KINDS[name]


def due_checks() -> list[Callable[[], object]]:
    autodiscover_modules("jobs")
    return _DUE_CHECKS
