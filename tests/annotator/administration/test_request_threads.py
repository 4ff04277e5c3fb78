import threading
from queue import SimpleQueue
from types import SimpleNamespace

from annotator.administration.request_threads import Relay

WAIT = 60


def add(relay, service):
    relay.add_task(SimpleNamespace(service=service))


def test_quick_requests_are_answered_in_order_by_one_thread_even_after_a_failure(caplog):
    relay, answered = Relay(4, slow_seconds=3600), SimpleQueue()
    add(relay, lambda: 1 / 0)
    for number in range(50):
        add(relay, lambda number=number: answered.put((number, threading.get_ident())))
    numbers, threads = zip(*(answered.get(timeout=WAIT) for _ in range(50)), strict=True)
    assert (list(numbers), len(set(threads))) == (list(range(50)), 1)
    assert "ZeroDivisionError" in caplog.text


def test_slow_requests_hold_nobody_up_while_a_thread_is_left():
    relay = Relay(4)
    for _ in range(3):  # the threads serve again once their slow requests have ended
        all_at_once = threading.Barrier(5, timeout=WAIT)
        for _ in range(4):
            add(relay, all_at_once.wait)
        all_at_once.wait()


def test_stopping_waits_for_the_requests_that_have_arrived():
    relay, answered = Relay(1), []
    for _ in range(3):
        add(relay, lambda: answered.append(threading.Event().wait(0.02)))
    relay.shutdown(WAIT)
    assert len(answered) == 3
