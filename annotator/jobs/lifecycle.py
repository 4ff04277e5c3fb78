"""How a job moves between states. Each move is one conditional update, so races are harmless.

Silence is timed by the database's clock, since the workers' clocks may differ.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from annotator.accounts.models import User
from annotator.jobs.broker import send
from annotator.jobs.models import UNFINISHED, Job, JobState, Worker
from annotator.projects.log import record

HEARTBEAT_SECONDS = 5
SILENCE = timedelta(seconds=30)  # after this, a worker counts as gone
RESEND_AFTER = timedelta(seconds=3)
MAX_LOSSES = 3


def claim(job_id: int, worker: str) -> Job | None:
    """A message may arrive twice; only one delivery gets the job."""
    claimed = Job.objects.filter(pk=job_id, state=JobState.QUEUED).update(
        state=JobState.RUNNING, attempt=F("attempt") + 1, worker=worker, touched_at=Now()
    )
    return Job.objects.get(pk=job_id) if claimed else None


def finish(jobs: QuerySet[Job], state: JobState, **fields: object) -> int:
    """Record an end. `upkeep.tidy_ended` follows it, in whichever worker comes first."""
    return jobs.filter(state__in=UNFINISHED).update(
        state=state, finished_at=timezone.now(), needs_tidying=True, **fields
    )


@transaction.atomic
def cancel(job: Job, *, by: User | None) -> None:
    row = Job.objects.filter(pk=job.pk, state__in=UNFINISHED)
    if row.update(cancel_asked=True):
        finish(row.filter(state=JobState.QUEUED), JobState.CANCELLED)
        record(job.project, "cancelled a job", by=by, job=job.pk, kind=job.kind)


def requeue(running: QuerySet[Job], *, lost: bool) -> None:
    if not running.exists():
        return
    finish(running.filter(cancel_asked=True), JobState.CANCELLED)
    if lost:
        error = f"The job's process died {MAX_LOSSES} times. The worker may be short of memory."
        finish(running.filter(losses__gte=MAX_LOSSES - 1), JobState.FAILED, error=error)
    running.update(
        state=JobState.QUEUED, losses=F("losses") + int(lost), message="Waiting to resume"
    )


def sweep(queue: str, *, idle: bool) -> None:
    """Take jobs back from silent workers and, when idle, send again those whose message is lost."""
    jobs = Job.objects.filter(queue=queue)
    requeue(jobs.filter(state=JobState.RUNNING, touched_at__lt=Now() - SILENCE), lost=True)
    if idle:
        waiting = jobs.filter(state=JobState.QUEUED, touched_at__lt=Now() - RESEND_AFTER)
        for job in waiting.order_by("id")[:1]:
            if waiting.filter(pk=job.pk).update(touched_at=Now()):
                send(job)


def report_in(name: str, queue: str, device: str, fault: str = "") -> None:
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.filter(seen_at__lt=Now() - SILENCE).delete()
        Worker.objects.create(
            name=name, queue=queue, device=device, device_fault=fault, seen_at=Now()
        )


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - SILENCE)
