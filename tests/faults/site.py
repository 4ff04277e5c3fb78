"""`scenemark serve` and `scenemark worker` as real processes, which can be killed."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import requests

from tests.services import free_port, until


class Command:
    def __init__(self, *arguments, log=None, within=(), **environment):
        self.arguments = [*within, sys.executable, "-m", "annotator.commands", *map(str, arguments)]
        self.environment, self.log = os.environ | environment, log

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        self.process = subprocess.Popen(
            self.arguments, env=self.environment, stdout=self.log, stderr=self.log
        )

    def family(self):
        if self.process.poll() is not None:
            return []
        first = psutil.Process(self.process.pid)
        return [first, *first.children(recursive=True)]

    def crash(self):
        """SIGKILL for it and all that it started, as in a power cut."""
        family = self.family()
        for number in (signal.SIGSTOP, signal.SIGKILL):  # none may see another die, and tidy up
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
        self.process.wait()


class Server(Command):
    def __init__(self, *arguments, **options):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__("serve", "--port", self.port, *arguments, **options)

    def start(self):
        until(lambda: not self.is_listening())
        super().start()
        until(self.is_listening)

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def get(self, path, **options):
        with session() as http:
            return http.get(self.url + path, timeout=120, allow_redirects=False, **options)


def session():
    http = requests.Session()
    http.trust_env = False  # no proxy stands between a test and loopback
    return http
