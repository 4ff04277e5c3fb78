"""Answer requests on one thread, and call in another only when a request is slow.

Python's threads give way to each other at every call into SQLite, and each connection loses its
cache whenever another one writes. Quick requests therefore cost much less in turn than at once.
"""

import logging
import threading
import time
from queue import SimpleQueue
from typing import Protocol

SLOW_SECONDS = 0.005  # an annotator's request takes less than half of this

logger = logging.getLogger(__name__)


class Task(Protocol):
    def service(self) -> None: ...


class _Runner:
    """What one thread is doing."""

    def __init__(self) -> None:
        self.busy = threading.Event()
        self.finished = 0

    def run(self, task: Task) -> None:
        self.busy.set()
        try:
            task.service()
        except BaseException:
            logger.exception("A request could not be answered.")
        self.busy.clear()
        self.finished += 1

    def wait_until_slow(self, seconds: float) -> None:
        while True:
            finished = self.finished
            self.busy.wait()
            time.sleep(seconds)
            if self.finished == finished:
                return


class Relay:
    """Takes the place of waitress's dispatcher. One thread leads, and the next one watches it."""

    def __init__(self, threads: int, slow_seconds: float = SLOW_SECONDS) -> None:
        self._slow_seconds = slow_seconds
        self._tasks: SimpleQueue[Task] = SimpleQueue()
        self._runners = [_Runner() for _ in range(threads)]
        self._arrived = 0
        self._leader: _Runner | None = None
        self._watching = threading.Lock()
        for runner in self._runners:
            threading.Thread(target=self._work, args=(runner,), daemon=True).start()

    def add_task(self, task: Task) -> None:
        self._arrived += 1
        self._tasks.put(task)

    def shutdown(self, patience: float = 5) -> None:
        """Give the requests that have arrived some time to end."""
        end = time.monotonic() + patience
        while time.monotonic() < end and not self._is_idle():
            time.sleep(SLOW_SECONDS)

    def _is_idle(self) -> bool:
        return self._arrived == sum(runner.finished for runner in self._runners)

    def _work(self, runner: _Runner) -> None:
        while True:
            with self._watching:
                if self._leader:
                    self._leader.wait_until_slow(self._slow_seconds)
                self._leader = runner
            while self._leader is runner:
                runner.run(self._tasks.get())
