"""The process that runs one job: a crash, a cancel or a model's memory ends with it."""

import os
import signal
import sys
import time

import django
from django.utils.module_loading import autodiscover_modules

from annotator.core.garbage import collect_seldom
from annotator.jobs.processes import (
    TIDY_SECONDS,
    end_own_group,
    interrupt_main_thread,
    when_told_to_stop,
)

# A quarter of a contested core: people go first, yet a job that holds the write lock still runs.
NICENESS = 5


def main(job_id: int, attempt: int) -> None:
    when_told_to_stop(_stop)
    django.setup()
    from django.db import connection

    from annotator.jobs.execution import execute
    from annotator.jobs.kinds import Run, Stopped
    from annotator.jobs.lifecycle import requeue
    from annotator.jobs.models import Job

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # once, so that tidying is left in peace
        raise Stopped

    job = Job.objects.get(pk=job_id)
    job.attempt = attempt
    autodiscover_modules("jobs")
    collect_seldom()
    os.nice(NICENESS)
    try:
        signal.signal(signal.SIGTERM, interrupt)
        if Run(job).row().exists():
            execute(job)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    except Stopped:
        # The worker may be dead, and a sweep would wait out its silence first.
        connection.close()
        requeue(Run(job).row(), lost=False)
        end_own_group()


def _stop() -> None:
    interrupt_main_thread()
    time.sleep(TIDY_SECONDS)
    end_own_group()


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
