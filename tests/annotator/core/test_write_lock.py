import fcntl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.db import IntegrityError, connection, connections, transaction

from annotator.accounts.models import User
from annotator.core import rows
from annotator.core.locks import exclusive
from annotator.core.sqlite import write_lock
from annotator.core.sqlite.write_lock import WriteLock
from annotator.jobs import kinds
from tests.services import until

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL queues itself.")


def is_held(path):
    with open(path, "ab") as file:  # noqa: PTH123
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_a_busy_writer_cannot_pass_one_who_is_waiting(tmp_path):
    order = []

    def write(who, name):
        who.acquire()
        order.append(name)
        who.release()

    with (
        closing(WriteLock(tmp_path / "db")) as busy,
        closing(WriteLock(tmp_path / "db")) as waiting,
    ):
        for _ in range(20):
            busy.acquire()
            thread = threading.Thread(target=write, args=(waiting, "waiting"))
            thread.start()
            until(lambda: is_held(tmp_path / "db-gate"))
            busy.release()
            write(busy, "busy")
            thread.join()
    assert order == ["waiting", "busy"] * 20


def test_bulk_work_rests_only_while_people_are_writing(tmp_path, monkeypatch):
    with closing(WriteLock(tmp_path / "db")) as bulk, closing(WriteLock(tmp_path / "db")) as web:
        web.in_web_process, bulk.in_web_process = True, False
        rests, now = [], [0.0]
        monkeypatch.setattr(write_lock, "time", clock := type(time)("clock"))
        clock.time, clock.monotonic, clock.sleep = time.time, lambda: now[0], rests.append
        for who in (bulk, bulk, web, web, bulk, bulk):
            who.acquire()
            now[0] += 0.01
            who.release()
    assert rests == [pytest.approx(0.01 / write_lock.BULK_SHARE - 0.01)]


@pytest.mark.parametrize(("writes", "naps"), [(0, 0), (3, 3), (1000, 10)])
def test_a_wait_for_a_lull_ends_with_the_writes_or_in_time(tmp_path, monkeypatch, writes, naps):
    slept, lull = [], write_lock.LULL_SECONDS
    monkeypatch.setattr(write_lock, "time", clock := type(time)("clock"))
    clock.sleep = slept.append
    clock.time = clock.monotonic = lambda: 100 + len(slept) * lull
    with closing(WriteLock(tmp_path / "db")) as job:
        job._last_touch = lambda: clock.time() if len(slept) < writes else 0
        job.wait_for_a_lull(9.5 * lull)
    assert len(slept) == naps


@on_sqlite
def test_only_model_jobs_that_nobody_asked_for_wait_for_a_lull(project, ann, monkeypatch):
    waits = []
    monkeypatch.setattr(connection.write_lock, "wait_for_a_lull", waits.append)
    monkeypatch.setattr(kinds, "time", clock := type(time)("clock"))
    for queue, user in (("model", None), ("model", ann.user), ("light", None)):
        run = kinds.Run(project.jobs.create(queue=queue, user=user, state="running"))
        for now in (100, 101, 200):
            clock.monotonic = lambda now=now: now
            run.progress(0, "")
    assert waits == [kinds.PAUSE_OVER_WORK, kinds.LONGEST_PAUSE_SECONDS]


def test_a_killed_writer_leaves_no_lock(tmp_path):
    code = "import sys; from annotator.core.sqlite.write_lock import WriteLock\n"
    code += "(lock := WriteLock(sys.argv[1])).acquire(); input()"
    command = [sys.executable, "-c", code, tmp_path / "db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as writer:
        until(lambda: is_held(tmp_path / "db-turn"))
        writer.kill()
    assert not is_held(tmp_path / "db-turn")


@on_sqlite
def test_every_way_to_end_a_write_releases_the_lock(transactional_db):
    lock = f"{connection.settings_dict['NAME']}-turn"
    with transaction.atomic():
        User.objects.create_user("ann")
        with suppress(IntegrityError), transaction.atomic():
            User.objects.create_user("ann")
        assert is_held(lock)
    assert not is_held(lock)
    with suppress(IntegrityError):
        User.objects.create_user("ann")
    assert not is_held(lock)
    with suppress(ZeroDivisionError), transaction.atomic():
        raise ZeroDivisionError
    assert not is_held(lock)
    with pytest.raises(IntegrityError), transaction.atomic():  # it fails at the commit
        User(pk=999).tokens.create(name="orphan")
    assert not is_held(lock)
    with transaction.atomic():
        connection.close()
    assert not is_held(lock)


@on_sqlite
def test_bulk_writes_shrink_as_soon_as_someone_answers(transactional_db, monkeypatch):
    connection.ensure_connection()
    database = connection.settings_dict["NAME"]
    with closing(WriteLock(database)) as bulk, closing(WriteLock(database)) as web:
        web.in_web_process, bulk.in_web_process = True, False
        with monkeypatch.context() as patch:
            patch.setattr(connections["default"], "write_lock", bulk)
            items = range(rows.IDLE_CHUNK + rows.BUSY_CHUNK + 1)
            chunks = rows.paced(items)
            first = next(chunks)
            web.acquire()
            web.release()
            written = [first, *chunks]
    assert list(map(len, written)) == [rows.IDLE_CHUNK, rows.BUSY_CHUNK, 1]
    assert [item for chunk in written for item in chunk] == list(items)


@on_sqlite
def test_a_commit_waits_for_the_disk(db):
    assert connection.cursor().execute("PRAGMA synchronous").fetchone() == (2,)


def test_a_named_lock_has_one_holder(transactional_db):
    def is_free(name):
        try:
            with exclusive(name, patience=0):
                return True
        except TimeoutError:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as other:
        with exclusive("one"):
            assert list(other.map(is_free, ["one", "two"])) == [False, True]
        assert other.submit(is_free, "one").result()
