"""Keep child processes alive."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from annotator.jobs.processes import TIDY_SECONDS, Child, start_child, stop_child

logger = logging.getLogger(__name__)


def workers(queues: Iterable[str]) -> AbstractContextManager[None]:
    """One worker for each name; a name may come twice."""
    return kept_alive(partial(start_child, "annotator.jobs.worker", queue) for queue in queues)


@contextmanager
def kept_alive(starters: Iterable[Callable[[], Child]]) -> Iterator[None]:
    stopping = threading.Event()
    keepers = [
        threading.Thread(target=_keep, args=(start, stopping), daemon=True) for start in starters
    ]
    try:
        for keeper in keepers:
            keeper.start()
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(start: Callable[[], Child], stopping: threading.Event) -> None:
    child = start()
    while not stopping.wait(1):
        if child.poll() is not None:
            logger.warning("Process %s ended (%s); starting another.", child.pid, child.returncode)
            stop_child(child, 0)
            child = start()
    stop_child(child, TIDY_SECONDS + 3)
