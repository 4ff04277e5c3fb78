"""Child processes that end with their parent, however it dies."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

Child = subprocess.Popen[bytes]

TIDY_SECONDS = 5  # how long a stopped job has for its `finally` blocks


def start_child(module: str, *arguments: object, sockets: Sequence[int] = ()) -> Child:
    # Its own group keeps Ctrl-C from it: the parent decides how it stops. It stays in the
    # parent's session, because Linux weighs `nice` only within one.
    # -P keeps the working folder, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=2, process_group=0, pass_fds=sockets
    )


def stop_child(child: Child, patience: float) -> None:
    """Ask it to stop, then end it and whatever is left in its group."""
    assert child.stdin is not None
    child.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        child.wait(patience)
    with suppress(ProcessLookupError, PermissionError):  # nothing is left
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def when_told_to_stop(action: Callable[[], None]) -> None:
    """In a child: run `action` once the parent closes its pipe or dies."""

    def wait() -> None:
        os.read(0, 1)
        action()

    threading.Thread(target=wait, daemon=True).start()


def interrupt_main_thread() -> None:
    """Aimed at the thread, the signal also breaks a sleep or a wait for a lock."""
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def end_own_group() -> None:
    os.killpg(os.getpid(), signal.SIGKILL)
