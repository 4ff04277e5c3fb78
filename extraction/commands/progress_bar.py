"""Show the progress of long work on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from extraction.progress import Progress, each_phrase

TICKS = 1000


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and elsewhere a line for each step."""
    if not sys.stderr.isatty():
        yield each_phrase(lambda share, phrase: click.echo(f"{share:4.0%} {phrase}", err=True))
        return
    with click.progressbar(length=TICKS, file=sys.stderr) as bar:

        def progress(share: float, phrase: str) -> None:
            bar.label = phrase
            bar.update(round(share * TICKS) - bar.pos)

        yield progress
