"""People label while the server, the workers, PostgreSQL and Redis are killed and started again.

It sets Django up on an installation of its own, so it needs a process of its own.
"""

import json
import os
import random
import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import timedelta
from tempfile import TemporaryDirectory

import click
from django.db import Error, connection
from django.db.models import F
from django.utils import timezone
from urllib3 import encode_multipart_formdata

from annotator.commands.database import open_database
from tests.faults.people import Annotator, Caller, Ledger
from tests.faults.site import Command, Server
from tests.services import services, until

BASE = "/api/projects/storm"
ROWS_PER_IMPORT = 1500


def patiently(query):
    """Run a query, waiting for the database to come back if need be."""

    def attempt():
        try:
            return [query()]
        except Error:
            connection.close()

    return until(attempt, 300)[0]


class Storm:
    def __init__(self, people, submits, seed):
        from annotator.administration.projects import create_project
        from tests.support import Person, add_sentences

        self.seed, self.submits, self.ledger = seed, submits, Ledger()
        self.project = create_project("storm", by=None)
        add_sentences(self.project, *(f"Guard {n} shoots." for n in range(submits)))
        self.admin_token = Person(self.project, "admin", "admin").token
        self.tokens = [Person(self.project, f"person-{n}").token for n in range(people)]
        self.clock = ThreadPoolExecutor(1)
        self.imports = {}

    def end_lease(self, assignment):
        """The shortest lease is a minute, so its end is brought forward."""
        from annotator.labelling.models import Assignment

        row = Assignment.objects.filter(pk=assignment)
        self.clock.submit(patiently, lambda: row.update(expires_at=timezone.now())).result()

    def start_jobs(self, admin):
        """An import that is under way when this returns, and an export behind it."""
        name = f"extra-{len(self.imports)}"
        rows = "".join(
            json.dumps({"document": name, "text": f"Cloud {n} of {name} drifts."}) + "\n"
            for n in range(ROWS_PER_IMPORT)
        )
        body, kind = encode_multipart_formdata({"files": (f"{name}.jsonl", rows)})
        status, job = admin.call(f"{BASE}/imports", body, **{"Content-Type": kind})
        assert status == 202, job
        self.imports[job["id"]] = name
        assert admin.call(f"{BASE}/exports", {"format": "jsonl"})[0] == 202
        running = self.project.jobs.filter(state="running")
        until(lambda: patiently(running.exists), 600)

    def blow(self, port, victims, rounds, hurry):
        order = random.Random(self.seed)
        plan = [name for _ in range(rounds) for name in order.sample(list(victims), len(victims))]
        admin, enough = Caller(port, self.admin_token, self.ledger), threading.Event()
        with ThreadPoolExecutor(len(self.tokens)) as pool:
            people = [
                Annotator(port, token, self.ledger, seed=order.random(), end_lease=self.end_lease)
                for token in self.tokens
            ]
            working = [pool.submit(person.work, BASE, enough) for person in people]

            def reach(share):
                goal, tally = self.submits * share, self.ledger.tally
                until(lambda: tally["submits"] >= goal or any(w.done() for w in working), 3600)
                for person in filter(Future.done, working):
                    person.result()

            try:
                for step, name in enumerate(plan, 1):
                    reach(step / (len(plan) + 1))
                    self.start_jobs(admin)
                    print(
                        f"{self.ledger.tally['submits']} submits: killing {name}", file=sys.stderr
                    )
                    victims[name].crash()
                    if hurry and name == "workers":  # skip the wait for their heartbeats to lapse
                        self.project.jobs.update(touched_at=F("touched_at") - timedelta(minutes=1))
                    time.sleep(order.random())
                    victims[name].start()
                reach(1)
            finally:
                enough.set()
            for person in working:
                person.result()
        unfinished = self.project.jobs.filter(state__in=["queued", "running"])
        with suppress(AssertionError):  # the inspection counts what never ends
            until(lambda: not patiently(unfinished.exists), 600)
        return Counter(plan)

    def report(self):
        from annotator.corpus.models import Sentence
        from tests.faults.inspection import violations

        jobs = self.project.jobs.in_bulk()
        live = Sentence.objects.live(self.project)
        partial = sum(
            live.filter(film__document=name).count() != ROWS_PER_IMPORT * (jobs[pk].state == "done")
            for pk, name in self.imports.items()
        )
        return {
            **self.ledger.tally,
            "acknowledged": len({receipt.annotation for receipt in self.ledger.receipts}),
            "stages": Counter(live.values_list("stage", flat=True)),
            "jobs": Counter(job.state for job in jobs.values()),
            "jobs_resumed": sum(job.attempt > 1 for job in jobs.values()),
            "job_errors": sorted({job.error for job in jobs.values()} - {""}),
            "violations": {**violations(self.ledger.receipts), "partial_imports": partial},
        }


@click.command()
@click.option("--people", default=50, show_default=True)
@click.option("--submits", default=20_000, show_default=True)
@click.option("--rounds", default=4, show_default=True, help="How often each part is killed.")
@click.option("--seed", default=1, show_default=True)
@click.option("--embedded", is_flag=True, help="On SQLite, with no PostgreSQL and no Redis.")
@click.option("--hurry", is_flag=True, help="Do not wait out a dead worker's 30 seconds.")
def main(people, submits, rounds, seed, embedded, hurry):
    """Prints what happened as JSON, and fails if any promise was broken."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    began, victims = time.monotonic(), {}
    with ExitStack() as stack:
        for name in [name for name in os.environ if name.startswith("SCENEMARK_")]:
            del os.environ[name]
        if not embedded:
            victims["postgresql"], victims["redis"] = stack.enter_context(services())
        os.environ.update(
            DJANGO_SETTINGS_MODULE="annotator.settings",
            SCENEMARK_STARTER="off",
            SCENEMARK_HOME=stack.enter_context(TemporaryDirectory()),
            DATABASE_URL="" if embedded else victims["postgresql"].url,
            REDIS_URL="" if embedded else victims["redis"].url,
        )
        open_database()
        storm = Storm(people, submits, seed)
        server = Server("--no-workers", "--processes", 2, log=sys.stderr)
        victims["web"] = stack.enter_context(server)
        victims["workers"] = stack.enter_context(
            Command("worker", "--queue", "light", log=sys.stderr)
        )
        kills = storm.blow(server.port, victims, rounds, hurry)
        report = {"people": people, "kills": kills, **storm.report()}
    print(json.dumps({**report, "seconds": round(time.monotonic() - began)}, indent=1))
    sys.exit(any(report["violations"].values()))


if __name__ == "__main__":
    main()
