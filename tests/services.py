"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m tests.services COMMAND...` runs a command with `TEST_DATABASE_URL` and `TEST_REDIS_URL`
pointing at them.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import psycopg
import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=90):
    """Wait for `condition()` to be true, and return it."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds."
        time.sleep(0.05)
    return found


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def program(name):
    """Debian keeps PostgreSQL's programs off the path."""
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    return shutil.which(name, path=os.pathsep.join(folders))


def installed():
    return bool(program("initdb") and program("redis-server"))


class Service:
    """Use it in a `with`. `crash` and `start` restart it on the same port and data."""

    user = None
    crash_signal = signal.SIGKILL

    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="scenemark-service-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def spawn(self, name, *arguments):
        assert program(name), f"{name} is not installed."
        with (self.folder / "log").open("ab") as log:
            command = [program(name), *map(str, arguments)]
            return subprocess.Popen(
                command, user=self.user, cwd=self.folder, stdout=log, stderr=log
            )

    def start(self):
        self.process = self.spawn(*self.command())
        until(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def crash(self):
        self.process.send_signal(self.crash_signal)
        self.process.wait()


class PostgreSQL(Service):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    crash_signal = signal.SIGQUIT  # no checkpoint, so the next start recovers from the log

    @property
    def url(self):
        return f"postgres://scenemark@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        options = ["--auth=trust", "--no-sync", "--encoding=UTF8", "--no-locale"]
        made = self.spawn("initdb", "-D", "data", "-U", "scenemark", *options)
        assert made.wait() == 0, (self.folder / "log").read_text()

    def command(self):
        return ["postgres", "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    """It saves nothing, so a restart loses every message."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


@contextmanager
def services():
    with PostgreSQL() as database, Redis() as broker:
        yield database, broker


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with services() as (database, broker):
        addresses = {"TEST_DATABASE_URL": database.url, "TEST_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | addresses))
