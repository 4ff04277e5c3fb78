"""A throwaway Scenemark, driven from outside as its users drive it."""

import os
import re
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import requests

HERE = Path(__file__).parents[1]


class Caller:
    """One person with a token, in one project."""

    def __init__(self, url: str, slug: str, token: str) -> None:
        self.url, self.project = url, f"/api/projects/{slug}"
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers["Authorization"] = f"Token {token}"

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = self.http.request(method, self.url + path, timeout=600, **options)
        if not response.ok:
            raise RuntimeError(f"{method} {path}: {response.status_code} {response.text[:200]}")
        return response.json() if response.content else None

    def next(self, queue: str = "annotate") -> Any:
        return self.call("POST", f"{self.project}/queues/{queue}/next")

    def submit(self, assignment: Any, events: Any) -> None:
        self.call("POST", f"/api/assignments/{assignment['id']}/submit", json={"events": events})

    def upload(self, path: Path, **fields: Any) -> Any:
        with path.open("rb") as file:
            return self.call("POST", f"{self.project}/imports", files={"files": file}, data=fields)

    def is_running(self, job: Any) -> bool:
        job.update(self.call("GET", f"/api/jobs/{job['id']}"))
        if job["state"] in ("failed", "cancelled"):
            raise RuntimeError(f"The job {job['state']}: {job['error']}")
        return bool(job["state"] != "done")

    def wait_for_all(self, kind: str) -> None:
        for job in self.call("GET", f"{self.project}/jobs?kind={kind}"):
            if job["state"] in ("queued", "running"):
                self.wait(job)

    def wait(self, job: Any, every: float = 0.1) -> Any:
        while self.is_running(job):
            time.sleep(every)
        return job


def scenemark(checkout: Path = HERE) -> list[str]:
    """The command of this version of the source, or of another that has the same dependencies."""
    start = f"import os, sys; os.environ['PYTHONPATH'] = sys.path[0] = {str(checkout.resolve())!r}"
    return [sys.executable, "-c", f"{start}; from annotator.commands import main; main()"]


class Installation:
    def __init__(self, folder: Path, checkout: Path = HERE) -> None:
        self.folder = folder = folder.resolve()
        self.environment = {**os.environ, "SCENEMARK_HOME": str(folder / "home")}
        self.checkout, self.command = checkout, scenemark(checkout)
        self.url, self.pid = "", 0

    def run(self, *arguments: object) -> str:
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    def person(self, name: str, slug: str, role: str = "annotator") -> Caller:
        printed = self.run("user", "add", name, "--project", slug, "--role", role, "--token")
        return Caller(self.url, slug, printed.split()[-1])

    @contextmanager
    def serving(self, *options: str) -> Iterator[None]:
        command = [*self.command, "serve", "--port", "0", *options]
        with subprocess.Popen(
            command, env=self.environment, cwd=self.checkout, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout is not None
                [self.url] = re.findall(r"http://[\d.:]+", server.stdout.readline())
                self.pid = server.pid
                yield
            finally:
                server.send_signal(signal.SIGTERM)


@contextmanager
def installation() -> Iterator[Installation]:
    """On SQLite, unless DATABASE_URL names an empty database."""
    with TemporaryDirectory() as folder:
        served = Installation(Path(folder))
        with served.serving():
            yield served


class Memory:
    """Watches the resident memory of a process and all that it starts, inside a `with`."""

    def __init__(self, pid: int) -> None:
        self.first, self.samples = psutil.Process(pid), [0]
        self.ended, self.watcher = threading.Event(), threading.Thread(target=self._watch)

    def __enter__(self) -> "Memory":
        self.watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.ended.set()
        self.watcher.join()

    def figures(self) -> dict[str, float]:
        usual = statistics.median(self.samples)
        return {"peak_mib": max(self.samples) // 2**20, "median_mib": usual // 2**20}

    def _watch(self) -> None:
        while not self.ended.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                family = [self.first, *self.first.children(recursive=True)]
                self.samples.append(sum(process.memory_info().rss for process in family))
