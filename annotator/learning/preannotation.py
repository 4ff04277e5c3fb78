"""The pre-annotation job. Several run at once, one on each model worker, and share the chunks."""

import time
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotator.jobs.broker import send
from annotator.jobs.kinds import Run
from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import UNFINISHED, Job, JobQueue, JobState
from annotator.learning import files
from annotator.learning.jobs import ended_beside, preannotate, queue_preannotation
from annotator.learning.learners import learner_of, lock_learner
from annotator.learning.models import Chunk, Learner
from annotator.learning.planning import claim, plan
from annotator.learning.shortlist import order_head
from extraction.events import Json

if TYPE_CHECKING:
    from annotator.learning.suggesting import Suggester

REORDER_SECONDS = 60
TURN_SECONDS = 120  # before another project's pre-annotation gets the worker
PATIENCE = timedelta(seconds=2)  # in which an idle worker would have taken a job


def work(run: Run) -> Json:
    with files.scratch(run) as local:
        return Shift(run, local).work()


class Shift:
    def __init__(self, run: Run, local: Path) -> None:
        self.run, self.project, self.local = run, run.project, local
        self.team = self.project.jobs.filter(kind=preannotate.name)
        self.ended = ended_beside(run.job)
        self.chunks = Chunk.objects.filter(project=self.project)
        self.suggester: Suggester | None = None
        self.started = self.ordered = time.monotonic()
        self.unordered = False

    def work(self) -> Json:
        read = 0
        # Cancelling one of the team's jobs stops them all.
        while not self.ended.filter(state=JobState.CANCELLED).exists():
            learner = learner_of(self.project)
            if learner.live is None:
                break
            if learner.planned < learner.requested:
                plan(learner, learner.live.version)
                continue
            if (chunk := claim(self.run.job)) is None or self._gives_way(chunk):
                break
            self._recruit()
            self._report(learner)
            if self.suggester is None or self.suggester.stored != learner.live:
                from annotator.learning import suggesting

                self.suggester = suggesting.Suggester(self.project, learner.live, self.local)
            self.project.refresh_from_db()
            read += self.suggester.suggest(chunk.sentences, learner)
            self.unordered = True
            last = not self.chunks.exclude(pk=chunk.pk).exists()
            if chunk.position == 0 or last or time.monotonic() - self.ordered > REORDER_SECONDS:
                self._order()
            # If another model went live meanwhile, the chunk may be one of its own.
            self.chunks.filter(pk=chunk.pk, project__learner__live=learner.live).delete()
        self._order()
        return {"sentences": read}

    def _order(self) -> None:
        own = self.suggester
        if own and self.unordered and learner_of(self.project).live == own.stored:
            order_head(self.project, own.stored.version, own.coverage)
        self.unordered, self.ordered = False, time.monotonic()

    def _report(self, learner: Learner) -> None:
        total = max(learner.planned_chunks, 1)
        done = max(total - self.chunks.count(), 0)
        self.run.progress(done / total, f"Suggesting events, part {done + 1:,} of {total:,}")

    def _gives_way(self, chunk: Chunk) -> bool:
        """Once the head of the queue is served, step aside for a job that no worker is free for."""
        waiting = Job.objects.filter(
            queue=JobQueue.MODEL, state=JobState.QUEUED, created_at__lt=timezone.now() - PATIENCE
        )
        may_wait = Q(kind=preannotate.name)
        if time.monotonic() - self.started > TURN_SECONDS:
            may_wait &= Q(project=self.project)
        if chunk.position == 0 or (other := waiting.exclude(may_wait).first()) is None:
            return False
        send(other)  # in case its message was lost: this worker would never be idle to notice
        self.chunks.filter(pk=chunk.pk).update(job=None)
        queue_preannotation(self.project, self.run.job.user)
        return True

    def _recruit(self) -> None:
        """Start a job for each model worker that has none, unless one has just failed."""
        workers = live_workers().filter(queue=JobQueue.MODEL).count()
        wanted = min(workers, self.chunks.count())
        unfinished = self.team.filter(state__in=UNFINISHED)
        stopped = self.ended.exclude(state=JobState.DONE)
        if wanted > unfinished.count() and not stopped.exists():
            with transaction.atomic():
                lock_learner(self.project)
                for _ in range(wanted - unfinished.count()):
                    preannotate.start(self.project, by=self.run.job.user)
