"""A fair lock for SQLite's single writer.

SQLite's own waiters sleep and retry, so the busiest writer starves the rest. This lock queues them
in the kernel, across threads and processes, and makes bulk work pause while people are writing.
"""

import fcntl
import time
from contextlib import suppress
from pathlib import Path

BULK_SHARE = 0.1  # of the time, at most, that bulk work may write while people are at work
QUIET_SECONDS = 30  # without a write from a web process, after which nobody is at work
MAX_REST_SECONDS = 1
LULL_SECONDS = 0.03  # between a web process's writes, which only a server at full stretch lacks


class WriteLock:
    """One connection's handle on the lock. The kernel releases it if the process dies."""

    in_web_process = False

    def __init__(self, database: str) -> None:
        # The next writer holds the gate while it waits, so the last one cannot jump the queue.
        self._gate = Path(f"{database}-gate").open("ab", buffering=0)  # noqa: SIM115
        self._turn = Path(f"{database}-turn").open("ab", buffering=0)  # noqa: SIM115
        self._people = Path(f"{database}-people")  # touched by each write of a web process
        self._since: float | None = None
        self._rest_until = 0.0
        self._touched_before = self._last_touch()

    def acquire(self) -> None:
        if (rest := self._rest_until - time.monotonic()) > 0:
            time.sleep(rest)
        try:
            fcntl.flock(self._gate, fcntl.LOCK_EX)
            fcntl.flock(self._turn, fcntl.LOCK_EX)
        finally:
            fcntl.flock(self._gate, fcntl.LOCK_UN)
        self._since = time.monotonic()

    def release(self) -> None:
        fcntl.flock(self._turn, fcntl.LOCK_UN)
        since, self._since = self._since, None
        if since is None:
            return
        if self.in_web_process:
            with suppress(OSError):  # the write has been made, and must not look failed
                self._people.touch()
        elif self.people_are_writing():
            rest = (time.monotonic() - since) * (1 / BULK_SHARE - 1)
            self._rest_until = time.monotonic() + min(rest, MAX_REST_SECONDS)

    def people_are_writing(self) -> bool:
        """Whether a web process wrote lately, not counting the request that started this job."""
        return self._last_touch() > max(self._touched_before, time.time() - QUIET_SECONDS)

    def wait_for_a_lull(self, seconds: float) -> None:
        """Sleep, for this long at most, while the web server writes without a break."""
        end = time.monotonic() + seconds
        while abs(time.time() - self._last_touch()) < LULL_SECONDS and time.monotonic() < end:
            time.sleep(LULL_SECONDS)

    def _last_touch(self) -> float:
        return self._people.stat().st_mtime if self._people.exists() else 0

    def close(self) -> None:
        self._gate.close()
        self._turn.close()
