"""A Celery worker for one queue. It runs each job in a child process and watches over it."""

import logging
import os
import shutil
import socket
import subprocess
import sys
import threading
import time

from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.utils import timezone

from annotator.jobs import lifecycle
from annotator.jobs.broker import TASK, celery_app
from annotator.jobs.child import TIDY_SECONDS
from annotator.jobs.kinds import Run
from annotator.jobs.models import Job, JobQueue, JobState, Worker
from annotator.jobs.processes import start_child, stop_child

POLL_SECONDS = 0.5

logger = logging.getLogger(__name__)


class Runner:
    def __init__(self, queue: str) -> None:
        self.queue = queue
        self.name = f"{queue}@{socket.gethostname()}:{os.getpid()}"
        self.busy = threading.Lock()
        self.stopping = threading.Event()

    def serve(self) -> None:
        app = celery_app()

        @app.task(name=TASK)
        def run_job(job_id: int) -> None:
            self.run(job_id)

        threading.Thread(target=self._beat, daemon=True).start()
        app.Worker(
            hostname=self.name,
            queues=[self.queue],
            pool_cls="solo",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()

    def run(self, job_id: int) -> None:
        with self.busy:
            close_old_connections()
            job = None if self.stopping.is_set() else lifecycle.claim(job_id, self.name)
            if job is None:
                return
            run = Run(job)
            child = start_child("annotator.jobs.child", job.pk, job.attempt)
            try:
                self._watch(child, run)
            finally:
                crashed = child.poll() is not None
                stop_child(child, TIDY_SECONDS + 2)
            # A child that recorded its own end has left no row to update.
            lifecycle.requeue(run.row(), lost=crashed)

    def stop(self) -> None:
        """Hand the running job back, so that the next worker resumes it."""
        self.stopping.set()
        try:
            with self.busy:
                Worker.objects.filter(name=self.name).delete()
        finally:
            os._exit(0)

    def _watch(self, child: subprocess.Popen[bytes], run: Run) -> None:
        while not self.stopping.is_set():
            try:
                child.wait(POLL_SECONDS)
                return
            except subprocess.TimeoutExpired:
                if _is_called_off(run.job):
                    return

    def _beat(self) -> None:
        device = _device(self.queue)
        while not self.stopping.is_set():
            try:
                close_old_connections()
                now = timezone.now()
                facts = {"queue": self.queue, "device": device, "seen_at": now}
                Worker.objects.update_or_create(name=self.name, defaults=facts)
                if self.busy.locked():
                    mine = Job.objects.filter(state=JobState.RUNNING, worker=self.name)
                    mine.update(touched_at=now)
                lifecycle.sweep(self.queue, idle=not self.busy.locked())
            except DatabaseError as error:
                logger.warning("The worker cannot reach the database: %s", error)
            time.sleep(lifecycle.HEARTBEAT_SECONDS)


def _is_called_off(job: Job) -> bool:
    try:
        close_old_connections()
        return not Job.objects.filter(pk=job.pk, attempt=job.attempt, cancel_asked=False).exists()
    except DatabaseError:
        return False  # the job may well outlast a database restart


def _device(queue: str) -> str:
    if queue == JobQueue.MODEL and shutil.which("nvidia-smi"):
        # Asked in another process, so that torch's memory is not held between jobs.
        ask = [sys.executable, "-Pc", "import torch; print(torch.cuda.get_device_name())"]
        if name := subprocess.run(ask, capture_output=True, text=True).stdout.strip():
            return name
    return f"CPU, {os.cpu_count()} cores"
