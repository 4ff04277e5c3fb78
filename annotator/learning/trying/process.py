"""The process that answers questions. It runs beside the model workers, so no job delays it."""

import os
import sys
import time

import django

from annotator.jobs.processes import when_told_to_stop

WARM_POLL_SECONDS, COLD_POLL_SECONDS = 0.02, 0.4
IDLE_SECONDS = 30 * 60  # after which the models' memory is given back


def main() -> None:
    when_told_to_stop(lambda: os._exit(0))
    # A sentence is little work, and more threads would only wait for each other on a busy machine.
    os.environ["OMP_NUM_THREADS"] = "1"
    django.setup()
    from django.db import Error as DatabaseError
    from django.db import connection

    from annotator.core.database_version import CHECK_SECONDS, is_outdated, wait_while_outdated
    from annotator.learning.trying.answering import Answerer

    wait_while_outdated()
    answerer, checked_at = Answerer(), time.monotonic()
    while answerer.used_at is None or time.monotonic() - answerer.used_at < IDLE_SECONDS:
        try:
            if time.monotonic() - checked_at > CHECK_SECONDS:
                if is_outdated():
                    break
                checked_at = time.monotonic()
            if not answerer.answer_next():
                time.sleep(WARM_POLL_SECONDS if answerer.loaded else COLD_POLL_SECONDS)
        except DatabaseError:  # the workers report an outage
            connection.close()
            time.sleep(1)
    connection.close()
    os.execv(sys.executable, sys.orig_argv)  # nothing else makes torch let go


if __name__ == "__main__":
    main()
