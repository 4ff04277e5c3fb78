"""Run a claimed job and record how it ended."""

import logging
import time

from annotator.core.failures import DISK_FULL, is_disk_full, is_outage
from annotator.jobs.kinds import Run, kind_named
from annotator.jobs.lifecycle import finish
from annotator.jobs.models import Job, JobState
from extraction.errors import InputError
from extraction.messages import storable

logger = logging.getLogger(__name__)


def execute(job: Job) -> None:
    run, began = Run(job), time.monotonic()
    facts = {"job": job.pk, "kind": job.kind, "attempt": job.attempt}
    try:
        result = dict(kind_named(job.kind).function(run))
        finish(run.row(), JobState.DONE, result=result, progress=1, message="")
    except InputError as error:
        finish(run.row(), JobState.FAILED, error=storable(str(error)))
    except Exception as error:
        if is_outage(error):
            raise  # this process ends, and its worker has the job run again
        logger.exception("Job %s (%s) failed.", job.pk, job.kind, extra=facts)
        cause = DISK_FULL if is_disk_full(error) else f"{type(error).__name__}: {error}"
        finish(run.row(), JobState.FAILED, error=storable(cause))
    logger.info("A job ended.", extra={**facts, "seconds": round(time.monotonic() - began, 3)})
