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
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from django.conf import settings
from django.db.models import F
from django.utils import timezone

from annotator.commands.database import open_database
from tests.faults.chores import BASE, ROWS_PER_IMPORT, Admin, Corrector, Linker, patiently
from tests.faults.people import Annotator, Ledger
from tests.faults.site import Command, Server
from tests.llm_server import mock_llm
from tests.services import services, until

UNFINISHED = ("queued", "running")
SCENE = "INT. ROOM {n} - DAY\n\nAnn shoots Bo in room {n}.\n\nANN\nThere.\n\nBO\nOh.\n\n"
DUE_WORK_SECONDS = 12  # in which every worker has looked twice for jobs that are due


class Storm:
    def __init__(self, people, submits, seed, llm):
        from annotator.administration.projects import create_project
        from tests.support import Person, add_sentences

        self.seed, self.submits, self.ledger = seed, submits, Ledger()
        self.project = create_project("storm", by=None, link_queue=True)
        self.llm = llm  # None in a run without models
        add_sentences(self.project, *(f"Guard {n} shoots." for n in range(submits)))
        self.add_film_to_link()
        self.linker_token = Person(self.project, "linker").token
        self.admin_token = Person(self.project, "admin", "admin").token
        self.tokens = [Person(self.project, f"person-{n}").token for n in range(people)]
        self.clock = ThreadPoolExecutor(1)
        self.imports = {}

    def end_lease(self, assignment):
        """The shortest lease is a minute, so its end is brought forward."""
        from annotator.labelling.models import Assignment

        row = Assignment.objects.filter(pk=assignment)
        self.clock.submit(patiently, lambda: row.update(expires_at=timezone.now())).result()

    def add_film_to_link(self):
        from annotator.importing.importer import Details, Importer
        from tests.support import accept, event

        script = settings.HOME / "linked.fountain"
        script.write_text("".join(SCENE.format(n=n) for n in range(60)))
        Importer(self.project, by=None, details=Details()).run([script], tell=lambda report: None)
        for sentence in self.project.films.get(document=script.stem).sentences.all():
            roles = {"Attacker": "Ann", "Victim": "Bo"}
            accept(sentence, event(sentence.text, "Exchange of Fire", "shoots", **roles))

    def start_jobs(self, admin, *, for_models):
        """Jobs are under way when this returns, with more behind them."""
        unfinished = self.project.jobs.filter(state__in=UNFINISHED)
        if for_models:
            asked = unfinished.filter(kind__in=["retrain", "import a model"])
            with self.ledger.break_time:  # or they would run out of sentences meanwhile
                until(lambda: not patiently(asked.exists), 900)
                share = 0.1 if admin.start_model_job()["kind"] == "retrain" else 0
                self.wait_for_one(asked, progress__gte=share)
        name = f"extra-{len(self.imports)}"
        self.imports[admin.start_light_jobs(name)] = name
        self.wait_for_one(unfinished.filter(queue="light"))

    def wait_for_one(self, unfinished, **how_far):
        """Until one is running. They may all have ended between two looks."""
        running = unfinished.filter(state="running", **how_far)
        until(lambda: patiently(lambda: running.exists() or not unfinished.exists()), 600)

    def wait_for_the_last_job(self):
        unfinished = self.project.jobs.filter(state__in=UNFINISHED)
        with suppress(AssertionError):  # the inspection counts what never ends
            while patiently(unfinished.exists):
                until(lambda: not patiently(unfinished.exists), 900)
                time.sleep(DUE_WORK_SECONDS if self.llm else 0)

    def blow(self, port, victims, rounds, hurry):
        order = random.Random(self.seed)
        plan = [name for _ in range(rounds) for name in order.sample(list(victims), len(victims))]
        admin, enough = Admin(port, self.admin_token, self.ledger), threading.Event()
        if self.llm:
            admin.turn_on_llm()
        with ThreadPoolExecutor(len(self.tokens) + 2) as pool:
            people = [
                Annotator(port, token, self.ledger, seed=order.random(), end_lease=self.end_lease)
                for token in self.tokens
            ]
            working = [pool.submit(person.work, BASE, enough) for person in people]
            corrector = Corrector(port, self.admin_token, self.ledger)
            working.append(pool.submit(corrector.work, self.project, enough, self.seed))
            linker = Linker(port, self.linker_token, self.ledger)
            working.append(pool.submit(linker.work, enough, self.seed))

            def reach(share):
                goal, tally = self.submits * share, self.ledger.tally
                until(lambda: tally["submits"] >= goal or any(w.done() for w in working), 3600)
                for person in filter(Future.done, working):
                    person.result()

            try:
                for step, name in enumerate(plan, 1):
                    reach(step / (len(plan) + 1))
                    self.start_jobs(
                        admin, for_models=self.llm and name in ("workers", "postgresql")
                    )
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
        self.wait_for_the_last_job()
        return Counter(plan)

    def report(self):
        from annotator.corpus.models import Sentence
        from annotator.learning.models import LlmUse
        from tests.faults.inspection import violations

        jobs = self.project.jobs.in_bulk()
        live = Sentence.objects.live(self.project)
        partial = sum(
            live.filter(film__document=name).count() != ROWS_PER_IMPORT * (jobs[pk].state == "done")
            for pk, name in self.imports.items()
        )
        uncounted = self.llm and sum(self.llm.charged) - LlmUse.objects.get().tokens_spent
        return {
            **self.ledger.tally,
            "acknowledged": len({receipt.annotation for receipt in self.ledger.receipts}),
            "corrections": len(self.ledger.corrections),
            "link_answers": self.ledger.links.total(),
            "stages": Counter(live.values_list("stage", flat=True)),
            "jobs": Counter(job.state for job in jobs.values()),
            "kinds": Counter(job.kind for job in jobs.values()),
            "jobs_resumed": Counter(job.kind for job in jobs.values() if job.attempt > 1),
            "job_errors": sorted({job.error for job in jobs.values()} - {""}),
            "violations": {
                **violations(self.ledger),
                "partial_imports": partial,
                "uncounted_tokens": max(uncounted or 0, 0),
            },
        }


def use_tiny_models(llm):
    """The starter, the encoder and the LLM are the tests' own, which need no download."""
    from tests.extraction.toy import save_tiny_encoder

    os.environ.update(
        SCENEMARK_STARTER="on",
        SCENEMARK_STARTER_SENTENCES=str(Path(__file__).parents[1] / "starter"),
        SCENEMARK_ENCODER=str(save_tiny_encoder(Path(os.environ["SCENEMARK_HOME"], "encoder"))),
        SCENEMARK_PARSER="none",
        SCENEMARK_RETRAIN_MINUTES="1",
        SCENEMARK_LLM_URL=llm.address,
        SCENEMARK_LLM_MODEL="mock",
    )
    return llm


@click.command()
@click.option("--people", default=50, show_default=True)
@click.option("--submits", default=20_000, show_default=True)
@click.option("--rounds", default=4, show_default=True, help="How often each part is killed.")
@click.option("--seed", default=1, show_default=True)
@click.option("--embedded", is_flag=True, help="On SQLite, with no PostgreSQL and no Redis.")
@click.option("--hurry", is_flag=True, help="Do not wait out a dead worker's 30 seconds.")
@click.option("--no-models", is_flag=True, help="Without the starter, training or an LLM.")
def main(people, submits, rounds, seed, embedded, hurry, no_models):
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
        llm = None if no_models else use_tiny_models(stack.enter_context(mock_llm()))
        open_database()
        storm = Storm(people, submits, seed, llm)
        server = Server("--no-workers", "--processes", 2, log=sys.stderr)
        victims["web"] = stack.enter_context(server)
        queues = ["--queue", "light"] * no_models
        victims["workers"] = stack.enter_context(Command("worker", *queues, log=sys.stderr))
        kills = storm.blow(server.port, victims, rounds, hurry)
        report = {"people": people, "kills": kills, **storm.report()}
    print(json.dumps({**report, "seconds": round(time.monotonic() - began)}, indent=1))
    sys.exit(any(report["violations"].values()))


if __name__ == "__main__":
    main()
