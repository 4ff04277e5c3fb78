import signal
import threading
from contextlib import suppress

import click

from annotator.commands.database import open_database
from annotator.jobs.supervisor import workers

QUEUES = ("light", "model")


def stop_on_signals() -> None:
    """Treat a service manager's stop like Ctrl-C, even if the shell had us ignore that."""
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, signal.default_int_handler)


@click.command("worker")
@click.option(
    "--queue",
    "queues",
    type=click.Choice(QUEUES),
    multiple=True,
    default=QUEUES,
    help="Imports and exports are light; training and suggesting are model. By default, both.",
)
def command(queues: tuple[str, ...]) -> None:
    """Run workers alone."""
    open_database()
    stop_on_signals()
    click.echo(f"Working on: {', '.join(queues)}. Ctrl-C stops.", err=True)
    with workers(queues), suppress(KeyboardInterrupt):
        threading.Event().wait()
