"""Run a claimed job and record how it ended."""

import logging

from django.db import close_old_connections

from annotator.jobs.kinds import Run, kind_named
from annotator.jobs.lifecycle import finish
from annotator.jobs.models import Job, JobState
from extraction.errors import InputError

logger = logging.getLogger(__name__)


def execute(job: Job) -> None:
    run = Run(job)
    try:
        result = kind_named(job.kind).function(run)
    except InputError as error:
        finish(run.row(), JobState.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %s (%s) failed.", job.pk, job.kind)
        close_old_connections()
        finish(run.row(), JobState.FAILED, error=f"{type(error).__name__}: {error}")
    else:
        finish(run.row(), JobState.DONE, result=result, progress=1, message="")
