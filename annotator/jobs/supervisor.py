"""Keep one worker process alive for each queue."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from annotator.jobs.child import TIDY_SECONDS
from annotator.jobs.processes import start_child, stop_child

logger = logging.getLogger(__name__)


@contextmanager
def workers(queues: Iterable[str]) -> Iterator[None]:
    stopping = threading.Event()
    keepers = [threading.Thread(target=_keep, args=(queue, stopping)) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep(queue: str, stopping: threading.Event) -> None:
    child = start_child("annotator.jobs.worker", queue)
    while not stopping.wait(2):
        if child.poll() is not None:
            logger.warning("The %s worker ended (%s); starting another.", queue, child.returncode)
            stop_child(child, 0)
            child = start_child("annotator.jobs.worker", queue)
    stop_child(child, TIDY_SECONDS + 5)
