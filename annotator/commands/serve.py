import os
import socket

import click

from annotator.commands.database import open_database
from annotator.commands.worker import QUEUES, stop_on_signals
from annotator.home import home_folder
from annotator.jobs.supervisor import workers

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--demo", is_flag=True, help="Try the whole loop alone, in a data folder of its own.")
def command(host: str, port: int, demo: bool) -> None:
    """Run the web server and its workers. SCENEMARK_URL is the address that links carry."""
    if demo:
        _enter_demo(host)
    listener = _listen(host, port)
    os.environ.setdefault("SCENEMARK_URL", _address(host, listener.getsockname()[1]))
    open_database()
    import waitress
    from django.conf import settings

    from annotator.administration.people import first_admin_link
    from annotator.wsgi import application

    if demo:
        from annotator.demo.seeding import seed_demo

        seed_demo()
    stop_on_signals()
    server = waitress.create_server(application, sockets=[listener], threads=4, ident="")
    with workers(QUEUES):
        click.echo(f"Scenemark is at {settings.SITE_URL} (data in {settings.HOME}). Ctrl-C stops.")
        if link := first_admin_link():
            click.echo(f"Create the first admin at {link}")
        server.run()


def _enter_demo(host: str) -> None:
    if host not in LOOPBACK:
        raise click.UsageError("The demo has no passwords, so it serves on loopback only.")
    os.environ.update(SCENEMARK_HOME=str(home_folder() / "demo"), SCENEMARK_DEMO="1")
    for name in ("DATABASE_URL", "REDIS_URL", "SCENEMARK_URL"):
        os.environ.pop(name, None)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port}: {error.strerror}. --port picks another."
        ) from error


def _address(host: str, port: int) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
