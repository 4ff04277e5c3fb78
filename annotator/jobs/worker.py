"""The entry point of a worker process."""

import os
import sys
from collections.abc import Callable

import django

from annotator.jobs.processes import when_told_to_stop


def main(queue: str) -> None:
    stop: Callable[[], None] = lambda: os._exit(0)  # noqa: E731 - until there is work to hand back
    when_told_to_stop(lambda: stop())
    django.setup()
    from annotator.core.database_version import wait_while_outdated
    from annotator.jobs.runner import Runner

    wait_while_outdated()
    runner = Runner(queue)
    stop = runner.stop
    runner.serve()


if __name__ == "__main__":
    main(sys.argv[1])
