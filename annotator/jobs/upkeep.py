"""What workers do beside running jobs: tidy after those that ended, and start those that are due.

Both read stored state alone, so neither is lost to a crash or an outage.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.files.storage import default_storage

from annotator.core.failures import is_outage
from annotator.core.files import remove_expired, remove_folder
from annotator.jobs.kinds import Run, due_checks, kind_named
from annotator.jobs.models import UNFINISHED, Job

logger = logging.getLogger(__name__)


def tidy_ended() -> None:
    """The one step after a job's end, whether it was done, failed or was cancelled."""
    for job in Job.objects.filter(needs_tidying=True).order_by("pk"):
        with _logged(f"Tidying after job {job.pk}"):
            _tidy(job)
        Job.objects.filter(pk=job.pk).update(needs_tidying=False)


def start_due_work() -> None:
    for check in due_checks():
        with _logged(check.__name__):
            check()


def _tidy(job: Job) -> None:
    remove_folder(Run(job).folder)
    if upload := job.arguments.get("upload"):
        default_storage.delete(upload)
    if tidy := kind_named(job.kind).tidy:
        tidy(job)
    unfinished = Job.objects.filter(state__in=UNFINISHED).values_list("arguments", flat=True)
    remove_expired(spared=json.dumps(list(unfinished)))  # any name that occurs in their arguments


@contextmanager
def _logged(what: str) -> Iterator[None]:
    """One step's fault must not stop the others. An outage stops all, and they are tried again."""
    try:
        yield
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("%s failed.", what)
