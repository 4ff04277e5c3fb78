"""Each app declares its kinds of job in its own `jobs.py`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import autodiscover_modules

from annotator.accounts.models import User
from annotator.core.failures import is_outage
from annotator.jobs.broker import send
from annotator.jobs.models import Job, JobQueue, JobState
from annotator.projects.models import Project
from extraction.events import Json

PROGRESS_SECONDS = 0.4


class Stopped(BaseException):
    """Raised inside a job that was cancelled or given to another worker."""


class Run:
    """One attempt at a job. A job whose worker dies runs again, so it must be safe to repeat."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project
        self.arguments: Json = job.arguments
        self._reported = 0.0

    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt owns it."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=JobState.RUNNING)

    def save(self, **fields: object) -> None:
        """Write to the job's row, or stop if this attempt no longer owns it."""
        if not self.row().update(**fields):
            raise Stopped

    @contextmanager
    def at_the_end(self, tidy: Callable[[], object]) -> Iterator[None]:
        """Call `tidy` after the block, unless the job will run again and need what it removes."""
        try:
            yield
        except BaseException as error:
            cancelled = Job.objects.filter(pk=self.job.pk, cancel_asked=True)
            if not is_outage(error) and (not isinstance(error, Stopped) or cancelled.exists()):
                tidy()
            raise
        tidy()

    def progress(self, fraction: float, message: str) -> None:
        """Cheap enough to call in a loop."""
        if time.monotonic() - self._reported >= PROGRESS_SECONDS:
            self._reported = time.monotonic()
            self.save(progress=fraction, message=message)


@dataclass(frozen=True)
class JobKind:
    name: str
    queue: JobQueue
    function: Callable[[Run], Json]

    def start(self, project: Project, *, by: User | None, **arguments: object) -> Job:
        job = Job.objects.create(
            project=project, user=by, kind=self.name, queue=self.queue, arguments=arguments
        )
        transaction.on_commit(lambda: send(job))
        return job


_KINDS: dict[str, JobKind] = {}


def job_kind(name: str, queue: JobQueue) -> Callable[[Callable[[Run], Json]], JobKind]:
    def register(function: Callable[[Run], Json]) -> JobKind:
        _KINDS[name] = JobKind(name, queue, function)
        return _KINDS[name]

    return register


def kind_named(name: str) -> JobKind:
    autodiscover_modules("jobs")
    return _KINDS[name]
