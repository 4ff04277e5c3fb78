import signal
import socket
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import click

from annotator.commands.database import prepare_to_serve, start_django
from annotator.jobs.processes import start_child
from annotator.jobs.supervisor import kept_alive, workers

QUEUES = ("light", "model")


@contextmanager
def until_stopped() -> Iterator[None]:
    """Treat a service manager's stop like Ctrl-C, even if the shell had us ignore that."""
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


@contextmanager
def working_on(queues: Collection[str]) -> Iterator[None]:
    """Workers and, beside those for models, the process that answers `POST /predict`."""
    answering = [partial(start_child, "annotator.learning.trying.process")]
    with workers(queues), kept_alive(answering if "model" in queues else []):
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
@click.option("--check", is_flag=True, help="Only ask whether a worker on this host is alive.")
def command(queues: tuple[str, ...], check: bool) -> None:
    """Run workers alone."""
    if check:
        return _check(queues)
    prepare_to_serve()
    with until_stopped(), working_on(queues):
        click.echo(f"Working on: {', '.join(queues)}. Ctrl-C stops.", err=True)
        threading.Event().wait()


def _check(queues: tuple[str, ...]) -> None:
    start_django()
    from annotator.core.database_version import OUTDATED, is_outdated
    from annotator.jobs.lifecycle import live_workers

    if is_outdated():
        raise click.ClickException(OUTDATED)
    here = live_workers().filter(queue__in=queues, name__contains=f"@{socket.gethostname()}:")
    if not here.exists():
        raise click.ClickException("No worker on this host has been heard from lately.")
