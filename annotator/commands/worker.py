import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from annotator.commands.database import check_settings, open_database
from annotator.jobs.supervisor import workers

QUEUES = ("light", "model")


@contextmanager
def until_stopped() -> Iterator[None]:
    """Treat a service manager's stop like Ctrl-C, even if the shell had us ignore that."""
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


@click.command("worker")
@click.option(
    "--queue",
    "queues",
    type=click.Choice(QUEUES),
    multiple=True,
    default=QUEUES,
    help="Imports and exports are light; training and suggesting are model. By default, both. "
    "Name a queue twice for two workers.",
)
def command(queues: tuple[str, ...]) -> None:
    """Run workers alone."""
    check_settings()
    open_database()
    with until_stopped(), workers(queues):
        click.echo(f"Working on: {', '.join(queues)}. Ctrl-C stops.", err=True)
        threading.Event().wait()
