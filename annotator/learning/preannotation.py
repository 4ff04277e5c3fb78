"""The pre-annotation job. Several run at once, one on each model worker, and share the chunks."""

import time
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.jobs.broker import send
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import UNFINISHED, Job, JobQueue, JobState
from annotator.labelling.accepted import Accepted
from annotator.labelling.models import SuggestionSource
from annotator.learning.active import StoredModel, active_model
from annotator.learning.models import Chunk, LearningState
from annotator.learning.planning import claim, plan
from annotator.learning.predictors import fetch_part, open_predictor
from annotator.learning.shortlist import order_head
from annotator.learning.state import lock_state, state_of
from annotator.learning.suggesting import Suggester
from annotator.learning.training_data import learnt_from, trainable
from annotator.projects.models import Project
from extraction.events import Json

REORDER_SECONDS = 60
TURN_SECONDS = 120  # before another project's pre-annotation gets the worker
PATIENCE = timedelta(seconds=2)  # in which an idle worker would have taken a job


@job_kind("preannotate", JobQueue.MODEL)
def preannotate(run: Run) -> Json:
    with run.scratch() as local:
        return Preannotation(run, local).work()


@transaction.atomic
def start_preannotation(project: Project, *, by: User | None) -> Job | None:
    """Have the active model, if there is one, suggest for the sentences that it has not seen."""
    with_model = LearningState.objects.filter(project=project).exclude(live=None, starter=None)
    return _queue_job(project, by) if with_model.update(requested=F("requested") + 1) else None


def waiting_for_a_worker() -> QuerySet[Job]:
    """The model jobs that no worker is free for."""
    since = timezone.now() - PATIENCE
    return Job.objects.filter(queue=JobQueue.MODEL, state=JobState.QUEUED, created_at__lt=since)


def _queue_job(project: Project, by: User | None) -> Job:
    """Start a job, unless one is waiting already that no cancel will stop."""
    waiting = project.jobs.filter(kind=preannotate.name, state=JobState.QUEUED).last()
    ended = _ended(project)
    if waiting and waiting.arguments.get("cancelled") == ended["cancelled"]:
        return waiting
    return preannotate.start(project, by=by, **ended)


def _ended(project: Project) -> dict[str, int]:
    """How many of the project's pre-annotation jobs were cancelled, and how many failed.

    A job keeps these counts from its start, and so can tell without a clock what happened since.
    """
    return project.jobs.filter(kind=preannotate.name).aggregate(
        cancelled=Count("pk", filter=Q(state=JobState.CANCELLED)),
        failed=Count("pk", filter=Q(state=JobState.FAILED)),
    )


class Preannotation:
    """One job's part of the work: it takes chunks until none is left."""

    def __init__(self, run: Run, local: Path) -> None:
        self.run, self.project, self.local = run, run.project, local
        self.ended_before = {**_ended(self.project), **run.arguments}
        self.chunks = Chunk.objects.filter(project=self.project)
        self.suggester: Suggester | None = None
        self.started = self.ordered = time.monotonic()
        self.unordered = False

    def work(self) -> Json:
        read = 0
        # Cancelling one of the project's pre-annotation jobs stops them all.
        while _ended(self.project)["cancelled"] == self.ended_before["cancelled"]:
            self.project.refresh_from_db()
            state = state_of(self.project)
            if (model := active_model(state)) is None:
                break
            if state.planned < state.requested:
                plan(state, model)
                continue
            if (chunk := claim(self.run.job)) is None or self._gives_way(chunk):
                break
            self._start_more_jobs()
            self._report(state)
            if self.suggester is None or self.suggester.model != model:
                self.suggester = self._suggester(model)
            read += self.suggester.suggest(chunk.sentences, state)
            self.unordered = True
            last = not self.chunks.exclude(pk=chunk.pk).exists()
            if chunk.position == 0 or last or time.monotonic() - self.ordered > REORDER_SECONDS:
                self._order()
            # If another model went live meanwhile, the chunk may be one of its own.
            if self.suggester.is_active():
                self.chunks.filter(pk=chunk.pk).delete()
        self._order()
        return {"sentences": read}

    def _suggester(self, model: StoredModel) -> Suggester:
        predictor = open_predictor(self.project, model, self.local)
        if model.source == SuggestionSource.STARTER:  # it favours what people have not yet labelled
            learnt = list(trainable(Accepted(self.project)).values())
        else:
            learnt = learnt_from(fetch_part(model, "labels", self.local))
        return Suggester(self.project, model, predictor, learnt)

    def _order(self) -> None:
        own = self.suggester
        if own and self.unordered and own.is_active():
            order_head(self.project, own.model.key, own.coverage)
        self.unordered, self.ordered = False, time.monotonic()

    def _report(self, state: LearningState) -> None:
        total = max(state.planned_chunks, 1)
        done = max(total - self.chunks.count(), 0)
        self.run.progress(done / total, f"Suggesting events, part {done + 1:,} of {total:,}")

    def _gives_way(self, chunk: Chunk) -> bool:
        """Once the head of the queue is done, stop for another job that no worker is free for."""
        waiting, may_wait = waiting_for_a_worker(), Q(kind=preannotate.name)
        if time.monotonic() - self.started > TURN_SECONDS:
            may_wait &= Q(project=self.project)
        if chunk.position == 0 or (other := waiting.exclude(may_wait).first()) is None:
            return False
        send(other)  # in case its message was lost: this worker would never be idle to notice
        self.chunks.filter(pk=chunk.pk).update(job=None)
        _queue_job(self.project, self.run.job.user)
        return True

    def _start_more_jobs(self) -> None:
        """Start a job for each model worker that has none, unless one has just failed."""
        workers = live_workers().filter(queue=JobQueue.MODEL).count()
        wanted = min(workers, self.chunks.count())
        unfinished = self.project.jobs.filter(kind=preannotate.name, state__in=UNFINISHED)
        if wanted > unfinished.count() and _ended(self.project) == self.ended_before:
            with transaction.atomic():
                lock_state(self.project)
                for _ in range(wanted - unfinished.count()):
                    preannotate.start(self.project, by=self.run.job.user, **self.ended_before)
