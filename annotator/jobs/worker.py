"""The entry point of a worker process."""

import sys

import django

from annotator.jobs.processes import when_told_to_stop


def main(queue: str) -> None:
    django.setup()
    from annotator.jobs.runner import Runner

    runner = Runner(queue)
    when_told_to_stop(runner.stop)
    runner.serve()


if __name__ == "__main__":
    main(sys.argv[1])
