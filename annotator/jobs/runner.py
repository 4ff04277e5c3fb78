"""A Celery worker for one queue. It runs each job in a child process and watches over it."""

import logging
import os
import secrets
import socket
import subprocess
import threading
import time
import warnings
from contextlib import suppress

from celery.exceptions import SecurityWarning
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.db.models.functions import Now

from annotator.core.database_version import is_outdated
from annotator.jobs import lifecycle, upkeep
from annotator.jobs.broker import TASK, celery_app, prepare_broker
from annotator.jobs.devices import claim_device, cpu
from annotator.jobs.kinds import Run
from annotator.jobs.models import JobQueue, Worker
from annotator.jobs.processes import TIDY_SECONDS, Child, start_child, stop_child

POLL_SECONDS = 0.25
SWEEP_SECONDS = 1
UPKEEP_SECONDS = 5

logger = logging.getLogger(__name__)


class Runner:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        # Containers may share both a host name and a process id.
        self.name = f"{queue}@{socket.gethostname()}:{os.getpid()}.{secrets.token_hex(2)}"
        self.device = claim_device() if queue == JobQueue.MODEL else cpu()
        self.current: Run | None = None
        self.busy = threading.Lock()
        self.beating = threading.Lock()
        self.stopping = threading.Event()
        self.job_ended = threading.Event()

    def serve(self) -> None:
        app = celery_app()

        @app.task(name=TASK)
        def run_job(job_id: int) -> None:
            self.run(job_id)

        # Its warning about root is about pickles, and only JSON is accepted here.
        warnings.simplefilter("ignore", SecurityWarning)
        prepare_broker()
        threading.Thread(target=self._heartbeat, daemon=True).start()
        threading.Thread(target=self._upkeep, daemon=True).start()
        app.Worker(
            hostname=self.name,
            queues=[self.queue],
            pool_cls="solo",
            concurrency=1,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
        self.stop()

    def run(self, job_id: int) -> None:
        with self.busy:
            close_old_connections()
            if self.stopping.is_set() or is_outdated():
                return
            job = lifecycle.claim(job_id, self.name)
            if job is None:
                return
            self.current = run = Run(job)
            try:
                child = start_child("annotator.jobs.child", job.pk, job.attempt)
                self._watch(child, run)
                crashed = child.poll() is not None
                stop_child(child, TIDY_SECONDS + 1)
                self._hand_back(run, lost=crashed)
                # A worker that goes from job to job is never idle when its heartbeat looks.
                with suppress(DatabaseError):
                    lifecycle.sweep(self.queue, idle=not self.stopping.is_set())
            finally:
                self.current = None
                self.job_ended.set()

    def stop(self) -> None:
        """Hand the running job back, so that the next worker resumes it."""
        self.stopping.set()
        try:
            with self.busy, self.beating:
                Worker.objects.filter(name=self.name).delete()
        finally:
            os._exit(0)

    def _watch(self, child: Child, run: Run) -> None:
        while not self.stopping.is_set():
            try:
                child.wait(POLL_SECONDS)
                return
            except subprocess.TimeoutExpired:
                if _is_cancelled_or_lost(run):
                    return

    def _hand_back(self, run: Run, *, lost: bool) -> None:
        """A child that recorded its own end has left no row to update."""
        while True:
            try:
                close_old_connections()
                return lifecycle.requeue(run.row(), lost=lost)
            except DatabaseError:
                if self.stopping.wait(1):
                    return None

    def _heartbeat(self) -> None:
        due, failing = 0.0, False
        while not self.stopping.is_set():
            try:
                close_old_connections()
                if is_outdated():
                    self.stop()  # the next process has the code now installed, or else it waits
                if time.monotonic() >= due:
                    self._report_in()
                    due = time.monotonic() + lifecycle.HEARTBEAT_SECONDS
                lifecycle.sweep(self.queue, idle=self.current is None)
                failing = False
            except DatabaseError as error:
                if not failing:
                    logger.warning("The worker cannot use the database: %s", error)
                failing, due = True, 0
            time.sleep(SWEEP_SECONDS)

    def _upkeep(self) -> None:
        """Runs in its own thread, since slow storage must not delay a heartbeat."""
        while not self.stopping.is_set():
            self.job_ended.clear()
            with suppress(DatabaseError):  # the heartbeat reports it
                close_old_connections()
                upkeep.tidy_ended()
                upkeep.start_due_work()
            self.job_ended.wait(UPKEEP_SECONDS)

    def _report_in(self) -> None:
        with self.beating:
            if self.stopping.is_set():
                return
            if run := self.current:
                run.row().update(touched_at=Now())
            lifecycle.report_in(self.name, self.queue, self.device.name, self.device.fault)


def _is_cancelled_or_lost(run: Run) -> bool:
    try:
        close_old_connections()
        return not run.row().filter(cancel_asked=False).exists()
    except DatabaseError:
        return False  # the job may well outlast a database restart
