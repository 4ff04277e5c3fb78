"""Time the calls that read a project, its jobs that need no model, and the commands.

    python -m benchmarks.waiting DATASET SCRIPT [--sentences N] [--home FOLDER] [--only REGEX]

A tenth of the made-up project's sentences have two annotations. A call's time is the median of
three, in milliseconds. Jobs and commands run once. `--home` keeps the project for the next run.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from annotator.commands.database import open_database
from benchmarks.installation import Caller, Installation

Work = Iterator[tuple[str, Callable[[], object]]]

SEARCHES = ("q=gun", "q=zyzzyva", "stage=accepted", "type=Fight", "no_event=true", "page=200")


def prepare(dataset: Path, sentences: int) -> dict[str, int]:
    """An id for each kind of thing that an address names."""
    open_database()
    from annotator.labelling.models import Label
    from annotator.learning.models import LearningState
    from benchmarks.large_project import find_or_build

    project = find_or_build(dataset, sentences)
    # The made-up models have no weights to pre-annotate with.
    LearningState.objects.filter(project=project).update(live=None)
    film = project.films.earliest("pk")
    return {
        "films": film.pk,
        "scripts": film.scripts.get().pk,
        "sentences": Label.objects.latest("pk").pk,
        "people": project.members.get(user__username="annotator0").user_id,
        "models": 5,
    }


def calls(admin: Caller, ids: dict[str, int]) -> Work:
    """Read from the OpenAPI document, so that a new call cannot be left out."""
    described = admin.call("GET", "/api/openapi.json")["paths"]
    paths = [
        re.sub(r"(\w+)/{(?:id|number)}", lambda m: f"{m[1]}/{ids.get(m[1], '{}')}", path)
        for path in described
        if "application/json"
        in described[path].get("get", {}).get("responses", {}).get("200", {}).get("content", {})
    ]
    paths += (f"/api/projects/{{slug}}/sentences?{search}" for search in SEARCHES)
    for path in (path.replace("/api/projects/{slug}", admin.project) for path in paths):
        if "{" not in path:
            yield f"GET {path.removeprefix(admin.project)}", partial(admin.call, "GET", path)
    for path, body in {
        "queues/filter/hold": {"count": 16},
        "queues/annotate/next": {},
        "queues/adjudicate/next": {},
        "queues/audit/next": {},
        "templates/preview": {"pattern": "munch"},
        "schema/preview": {"action": "retire_type", "name": "Travel"},
    }.items():
        yield f"POST /{path}", partial(admin.call, "POST", f"{admin.project}/{path}", json=body)


def jobs(admin: Caller, script: Path) -> Work:
    def job(path: str, **body: object) -> None:
        admin.wait(admin.call("POST", f"{admin.project}/{path}", json=body))

    yield "job: import a script", lambda: admin.wait(admin.upload(script))
    yield "job: screen", partial(job, "templates/screen")
    yield "job: export", partial(job, "exports", format="jsonl")
    yield "job: sheet", partial(job, "sheets")
    yield "job: release", partial(job, "releases", name=f"v{int(time.time())}")


def commands(served: Installation, script: Path, dataset: Path, scratch: Path) -> Work:
    def restore() -> None:
        Installation(scratch / "restored").run("restore", scratch / "backup.zip")

    own, model, bare = f"p{int(time.time())}", scratch / "model", scratch / "bare.zip"
    for name, *arguments in (
        ("--help",),
        ("read", script),
        ("screen", script),
        ("score", dataset / "train.jsonl", dataset / "train.jsonl"),
        ("user reset", "judge"),
        ("export", "large", "--format", "jsonl", "--out", scratch / "export"),
        ("project create", own),
        ("import", own, dataset, "--accept-labels"),
        ("release create", own, "v1", "--no-text"),
        ("release list", own),
        ("release compare", own, "v1", "v1"),
        ("release download", own, "v1", "--out", bare),
        ("refill", bare, dataset / "train.jsonl", "--out", scratch / "refilled"),
        ("train", dataset, "--share", 0.02, "--out", model),
        ("predict", model, script),
        ("simulate", dataset, "--sizes", 50, "--on", "dev"),
        ("backup", scratch / "backup.zip"),
    ):
        yield f"scenemark {name}", partial(served.run, *name.split(), *arguments)
    yield "scenemark restore", restore


def milliseconds(work: Callable[[], object]) -> int:
    began = time.perf_counter()
    work()
    return round(1000 * (time.perf_counter() - began))


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("script", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--sentences", default=100_000, show_default=True)
@click.option("--home", type=click.Path(file_okay=False, path_type=Path))
@click.option("--only", default="")
def main(dataset: Path, script: Path, sentences: int, home: Path | None, only: str) -> None:
    times = {}

    def measure(work: Work, runs: int) -> None:
        for name, one in (each for each in work if re.search(only, each[0])):
            times[name] = median(milliseconds(one) for _ in range(runs))
            print(name, times[name], file=sys.stderr)

    with TemporaryDirectory() as scratch:
        served = Installation(home or Path(scratch))
        os.environ.update(served.environment)
        ids = prepare(dataset, sentences)
        began = time.perf_counter()
        with served.serving():
            Caller(served.url, "large", "").http.get(f"{served.url}/signin").raise_for_status()
            times["start, to the first page"] = round(1000 * (time.perf_counter() - began))
            admin = served.person("admin", "large", "admin")
            measure(calls(admin, ids), 3)
            measure(jobs(admin, script), 1)
        measure(commands(served, script, dataset, Path(scratch)), 1)
    print(json.dumps(dict(sorted(times.items(), key=lambda item: -item[1])), indent=1))


if __name__ == "__main__":
    main()
