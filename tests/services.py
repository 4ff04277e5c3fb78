"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m tests.services COMMAND...` runs a command with `TEST_DATABASE_URL` and `TEST_REDIS_URL`
pointing at them. With `--pgbouncer` first, the database is reached through PgBouncer.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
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
    """Debian keeps PostgreSQL's programs off the path, and other servers off most people's."""
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin")))]
    folders.append("/usr/sbin")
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

    def make_certificate(self):
        """A self-signed one for 127.0.0.1, in the files `certificate` and `key`."""
        options = "req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=test"
        made = self.spawn("openssl", *options.split(), "-addext", "subjectAltName=IP:127.0.0.1")
        assert made.wait() == 0

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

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
    fsync = "on"

    @property
    def url(self):
        return f"postgres://scenemark@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        options = ["--auth=trust", "--no-sync", "--encoding=UTF8", "--no-locale"]
        made = self.spawn("initdb", "-D", "data", "-U", "scenemark", *options)
        assert made.wait() == 0, (self.folder / "log").read_text()

    def command(self):
        address = ["-h", "127.0.0.1", "-p", self.port, "-k", ""]
        return ["postgres", "-D", "data", *address, "-c", f"fsync={self.fsync}"]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


class PgBouncer(Service):
    """In transaction mode. It wipes a session after each transaction, so relying on one fails."""

    user = PostgreSQL.user
    url = PostgreSQL.url

    def __init__(self, database_port):
        self.database_port = database_port

    def prepare(self):
        (self.folder / "users").write_text('"scenemark" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.database_port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = trust\nauth_file = users\n"
            "pool_mode = transaction\nserver_reset_query_always = 1\n"
            "server_idle_timeout = 1\n"  # or the tests' database could not be dropped
        )

    def command(self):
        return ["pgbouncer", "pgbouncer.ini"]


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
    PostgreSQL.fsync = "off"  # or emptying the tables after a test syncs hundreds of files
    with services() as (database, broker), ExitStack() as stack:
        if sys.argv[1] == "--pgbouncer":
            del sys.argv[1]
            database = stack.enter_context(PgBouncer(database.port))
        addresses = {"TEST_DATABASE_URL": database.url, "TEST_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | addresses))
