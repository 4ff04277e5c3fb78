"""Pools of processes, for computing that needs no database."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

from annotator.core.garbage import collect_seldom


def process_pool(most: int) -> ProcessPoolExecutor | None:
    """None where other processes cannot help. They start on first use, and end with this one."""
    if (cores := os.cpu_count() or 1) == 1:
        return None
    os.environ["PYTHONSAFEPATH"] = "1"  # the working folder may hold anything
    try:
        return ProcessPoolExecutor(min(most, cores), multiprocessing.get_context("spawn"), _start)
    except (OSError, NotImplementedError):  # the system has no semaphores
        return None


def _start() -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides how to stop
    threading.Thread(target=end_with_parent, daemon=True).start()
    collect_seldom()
