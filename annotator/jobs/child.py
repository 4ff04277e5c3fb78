"""The process that runs one job: a crash, a cancel or a model's memory ends with it."""

import os
import signal
import sys
import time
from contextlib import suppress

import django

from annotator.jobs.processes import when_told_to_stop

TIDY_SECONDS = 8


def main(job_id: int, attempt: int) -> None:
    when_told_to_stop(_stop)
    django.setup()
    from annotator.jobs.execution import execute
    from annotator.jobs.kinds import Stopped
    from annotator.jobs.models import Job

    def interrupt(*_: object) -> None:
        raise Stopped

    with suppress(Stopped):
        signal.signal(signal.SIGTERM, interrupt)
        for job in Job.objects.filter(pk=job_id, attempt=attempt):
            execute(job)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _stop() -> None:
    signal.raise_signal(signal.SIGTERM)  # lets the job's `finally` blocks run
    time.sleep(TIDY_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
