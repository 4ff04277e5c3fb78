"""How much faster two model workers pre-annotate than one, with one core each.

    python -m benchmarks.learning_workers DATASET

It first trains a small model. The times include starting each job and loading the model.
"""

import json
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.installation import Installation
from benchmarks.learning_project import LearningProject
from extraction.events import Json, Sentence
from extraction.formats.native import read_dataset

LABELS = 100
STARTING_SECONDS = 8


@contextmanager
def worker(served: Installation, core: int) -> Iterator[None]:
    command = ["taskset", "--cpu-list", str(core), *served.command, "worker", "--queue", "model"]
    with subprocess.Popen(command, env={**served.environment, "OMP_NUM_THREADS": "1"}) as process:
        try:
            time.sleep(STARTING_SECONDS)
            yield
        finally:
            process.send_signal(signal.SIGINT)


def preannotate(project: LearningProject, pool: list[Sentence], count: int, batch: int) -> Json:
    """The same sentences each time, but for a number that keeps them from being duplicates."""
    url = f"{project.admin.project}/jobs?kind=preannotate"
    before = {job["id"] for job in project.admin.call("GET", url)}
    sentences = (
        replace(each, id=f"{batch}-{n}", text=f"{each.text} {batch}.{n // len(pool)}", events=())
        for n, each in enumerate(islice(cycle(pool), count))
    )
    project.add(sentences, labelled=False)
    project.wait_for_suggestions()
    jobs = [job for job in project.admin.call("GET", url) if job["id"] not in before]
    began = min(datetime.fromisoformat(job["created_at"]) for job in jobs)
    ended = max(datetime.fromisoformat(job["finished_at"]) for job in jobs)
    shares = [job["result"]["sentences"] for job in jobs]
    seconds = (ended - began).total_seconds()
    return {"sentences_by_job": shares, "seconds": seconds, "per_second": sum(shares) / seconds}


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sentences", default=15_000, show_default=True)
def main(dataset: Path, sentences: int) -> None:
    train = read_dataset(dataset).train
    results = {}
    with TemporaryDirectory() as folder, ExitStack() as running:
        served = Installation(Path(folder))
        running.enter_context(served.serving("--no-workers"))
        project = LearningProject(served, dataset)
        project.add(train[:LABELS], labelled=True)
        for count, core in enumerate(sorted(os.sched_getaffinity(0))[:2], 1):
            running.enter_context(worker(served, core))
            if count == 1:
                project.retrain()
            results[count] = preannotate(project, train[LABELS:], sentences, count)
    ratio = results[2]["per_second"] / results[1]["per_second"]
    print(json.dumps({"one": results[1], "two": results[2], "two_over_one": ratio}, indent=2))


if __name__ == "__main__":
    main()
