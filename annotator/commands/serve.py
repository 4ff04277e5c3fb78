import os
import shutil
import socket
from contextlib import suppress
from functools import partial

import click

from annotator.commands.database import prepare_to_serve
from annotator.commands.worker import QUEUES, until_stopped, working_on
from annotator.core import environment
from annotator.core.environment import LOOPBACK
from annotator.core.home import home_folder
from annotator.jobs.processes import start_child
from annotator.jobs.supervisor import kept_alive

DEMO_KEEPS = ("SCENEMARK_PARSER", "SCENEMARK_ENCODER", "SCENEMARK_STARTER", "SCENEMARK_LOG")


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--demo", is_flag=True, help="Try the whole loop alone, in a data folder of its own.")
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    help="Web processes. By default one on SQLite, and one a core, up to four, on PostgreSQL.",
)
@click.option("--no-workers", is_flag=True, help="Leave the jobs to `scenemark worker`.")
def command(host: str, port: int, demo: bool, processes: int | None, no_workers: bool) -> None:
    """Run the web server and its workers. SCENEMARK_URL is the address that links carry."""
    if demo:
        _enter_demo(host)
    listener = _listen(host, port)
    _describe(host, listener.getsockname()[1])
    prepare_to_serve()
    from django.conf import settings
    from django.db import connection

    from annotator.administration import web_server
    from annotator.administration.people import first_admin_link

    if demo:
        from annotator.commands.demo import seed_demo

        seed_demo()
    if processes is None:
        processes = min(os.cpu_count() or 1, 4) if connection.vendor == "postgresql" else 1
    another = partial(
        start_child, web_server.__name__, listener.fileno(), sockets=[listener.fileno()]
    )
    serve = web_server.prepare_server(listener)
    with (
        until_stopped(),
        working_on([] if no_workers else QUEUES),
        kept_alive([another] * (processes - 1)),
    ):
        link = first_admin_link()
        click.echo(f"Scenemark is at {settings.SITE_URL} (data in {settings.HOME}). Ctrl-C stops.")
        if link:
            click.echo(f"Create the first admin at {link}")
        serve()


def _enter_demo(host: str) -> None:
    if host not in LOOPBACK:
        raise click.UsageError("The demo has no passwords, so it serves on loopback only.")
    home = home_folder() / "demo"
    for name in list(os.environ):  # it must not reach a real installation's services
        ours = name.startswith("SCENEMARK_") or name in ("DATABASE_URL", "REDIS_URL")
        if ours and not name.startswith(DEMO_KEEPS):
            del os.environ[name]
    os.environ.update(SCENEMARK_HOME=str(home), SCENEMARK_DEMO="1")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {error.strerror}. --port picks another."
        ) from error


def _describe(host: str, port: int) -> None:
    """Tell the settings, and the processes to come, where this server listens."""
    if not environment.text("SCENEMARK_URL"):
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        url = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
        os.environ["SCENEMARK_URL"] = url
        if host not in LOOPBACK:  # nothing says by which name people reach it
            os.environ["SCENEMARK_HOSTS"] = environment.text("SCENEMARK_HOSTS", "*")
        with suppress(OSError):  # a full disk should not keep the server down
            (home_folder() / "address").write_text(url)
    if environment.text("SCENEMARK_METRICS_TOKEN"):
        counts = home_folder() / "metrics" / f"{socket.gethostname()}-{port}"
        shutil.rmtree(counts, ignore_errors=True)
        counts.mkdir(parents=True)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counts)
