"""Child processes that end with their parent, however it dies."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable


def start_child(module: str, *arguments: object) -> subprocess.Popen[bytes]:
    # Its own session keeps Ctrl-C from it: the parent decides how it stops.
    # -P keeps the working folder, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=2, start_new_session=True)


def stop_child(child: subprocess.Popen[bytes], patience: float) -> None:
    assert child.stdin is not None
    child.stdin.close()
    try:
        child.wait(patience)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def when_told_to_stop(action: Callable[[], None]) -> None:
    """In a child: run `action` once the parent closes its pipe or dies."""

    def wait() -> None:
        os.read(0, 1)
        action()

    threading.Thread(target=wait, daemon=True).start()
