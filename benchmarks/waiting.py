"""Time the calls that read a project, its jobs that need no model, and the commands.

    python -m benchmarks.waiting DATASET SCRIPT [--sentences N] [--home FOLDER] [--only REGEX]
        [--beside CHECKOUT]

A tenth of the made-up project's sentences have two annotations. A call that only reads runs four
times: `first_ms` is the first, and `ms` the median of the rest. Everything else runs once. `cpu_ms`
counts the server, its workers and their children. `--home` keeps the project for the next run.

`--beside` names an earlier version's source. That version builds the project, and this one upgrades
a copy. The two then take turns at the jobs, the backup and the restore.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import psutil

from annotator.commands.database import open_database
from benchmarks.installation import Caller, Installation

Work = Iterator[tuple[str, Callable[[], object]]]

SEARCHES = (
    *(f"sentences?{q}" for q in ("q=gun", "q=zyzzyva", "stage=accepted", "type=Fight")),
    *("sentences?no_event=true", "sentences?page=200", "precedents?q=gun"),
    *("words?q=walk", "words?q=the", "hours?first=2020-01-01"),
)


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
        "sentences": Label.objects.live(project).filter(sentence__stage="accepted").latest("pk").pk,
        "people": project.members.get(user__username="annotator0").user_id,
        "models": 5,
        "pilots": project.pilots.earliest("pk").pk,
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
    paths += (f"/api/projects/{{slug}}/{search}" for search in SEARCHES)
    for path in (path.replace("/api/projects/{slug}", admin.project) for path in paths):
        if "{" not in path and not path.endswith("/words"):
            yield f"GET {path.removeprefix(admin.project)}", partial(admin.call, "GET", path)


def writes(admin: Caller, ids: dict[str, int]) -> Work:
    def call(method: str, path: str, **body: object) -> Any:
        return admin.call(method, f"{admin.project}/{path}".rstrip("/"), json=body)

    def prioritise(order: str) -> None:
        call("PUT", f"films/{ids['films']}/priority", order=order)

    def correct() -> None:
        revision = call("POST", "corrections/preview", **removal)["revision"]
        done = call("POST", "corrections", **removal, revision=revision, reason="To time it.")
        call("POST", f"corrections/{done['id']}/undo")

    def pilot() -> None:
        started = call("POST", "pilots", name=f"Pilot {time.time()}")
        call("PATCH", f"pilots/{started['id']}", is_open=False)

    removal = {"action": "remove_event", "matching": {"q": "enter", "marked": "trigger"}}
    yield "put a film first", partial(prioritise, "first")
    yield "take a film's priority away", partial(prioritise, "usual")
    yield "preview, apply and undo a correction", correct
    yield "start and close a pilot", pilot
    yield "change the guidelines", partial(call, "PATCH", "", guidelines=f"As of {time.time()}.")
    for path, body in {
        "queues/filter/hold": {"count": 16},
        "queues/annotate/next": {},
        "queues/adjudicate/next": {},
        "queues/audit/next": {},
        "links/hold": {},
        "templates/preview": {"pattern": "munch"},
        "schema/preview": {"action": "retire_type", "name": "Travel"},
    }.items():
        yield f"POST /{path}", partial(call, "POST", path, **body)


def jobs(admin: Caller, script: Path) -> Work:
    def job(path: str, **body: object) -> None:
        admin.wait(admin.call("POST", f"{admin.project}/{path}", json=body))

    def change(method: str, path: str, **template: str) -> None:
        admin.call(method, f"{admin.project}/{path}", json=template)
        admin.wait_for_all("screen")

    first, *_, last = admin.call("GET", f"{admin.project}/templates")["templates"]
    added = {"type": last["type"], "pattern": f"stare, glance at, nod, take{len(_)}"}
    edited = {"type": first["type"], "pattern": f"munch, {first['pattern']}"}
    yield "job: screen, after adding a template", partial(change, "POST", "templates", **added)
    yield (
        "job: screen, after editing one",
        partial(change, "PUT", f"templates/{first['id']}", **edited),
    )
    yield "job: screen, with no change", partial(job, "templates/screen")
    yield "job: export", partial(job, "exports", format="jsonl")
    yield "job: sheet", partial(job, "sheets")
    yield "job: sheet, a second time", partial(job, "sheets")
    yield "job: release", partial(job, "releases", name=f"v{int(time.time())}")
    yield "job: import a script", lambda: admin.wait(admin.upload(script))


def backups(served: Installation, scratch: Path) -> Work:
    def restore() -> None:
        Installation(scratch, served.checkout).run("restore", scratch / "backup.zip")

    scratch.mkdir()
    yield "scenemark backup", partial(served.run, "backup", scratch / "backup.zip")
    yield "scenemark restore", restore


def commands(served: Installation, script: Path, dataset: Path, scratch: Path) -> Work:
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
        ("model import", "large", model),
        ("simulate", dataset, "--sizes", 50, "--on", "dev"),
    ):
        yield f"scenemark {name}", partial(served.run, *name.split(), *arguments)


def cpu_seconds(served: Installation) -> float:
    """Of the commands that have ended, and of the server with all that it has started."""
    total = sum(os.times()[2:4])
    if psutil.pid_exists(served.pid or -1):
        for process in (server := psutil.Process(served.pid), *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def timed(work: Callable[[], object], served: Installation, runs: int = 1) -> dict[str, int]:
    before, times = cpu_seconds(served), []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(round(1000 * (time.perf_counter() - began)))
    cpu = round(1000 * (cpu_seconds(served) - before) / runs)
    return {"ms": median(times[1:] or times), "first_ms": times[0], "cpu_ms": cpu}


def take_over(other: Installation, served: Installation, dataset: Path, sentences: int) -> None:
    """Give both installations the same project, which the earlier version builds."""
    call = f"prepare(Path({str(dataset.resolve())!r}), {sentences})"
    own = [sys.executable, "-c", f"from benchmarks.waiting import Path, prepare; {call}"]
    subprocess.run(own, cwd=other.checkout, env=other.environment, check=True)
    if not (served.folder / "home").exists():
        shutil.copytree(other.folder / "home", served.folder / "home")
        upgrade = partial(served.run, "release", "list", "large")
        print("upgrade", timed(upgrade, served), file=sys.stderr)


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("script", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--sentences", default=100_000, show_default=True)
@click.option("--home", type=click.Path(file_okay=False, path_type=Path))
@click.option("--only", default="")
@click.option("--beside", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(
    dataset: Path, script: Path, sentences: int, home: Path | None, only: str, beside: Path | None
) -> None:
    times: dict[str, Any] = {}

    def measure(*works: Work, runs: int = 1) -> None:
        """One series of work for each version, or only for this one."""
        for turns in zip(*works, strict=True):
            if re.search(only, name := turns[0][0]):
                own, *other = (
                    timed(w, v, runs) for (_, w), v in zip(turns, versions, strict=False)
                )
                times[name] = own | ({"beside": other[0]} if other else {})
                print(name, times[name], file=sys.stderr)

    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        versions = [served := Installation(home or scratch)]
        if beside:
            versions.append(Installation(served.folder / "beside", beside))
            take_over(versions[1], served, dataset, sentences)
        os.environ.update(served.environment)
        ids = prepare(dataset, sentences)
        with ExitStack() as servers:

            def start() -> None:
                servers.enter_context(served.serving())
                Caller(served.url, "", "").http.get(f"{served.url}/signin").raise_for_status()

            times["start, to the first page"] = timed(start, served)
            for other in versions[1:]:
                servers.enter_context(other.serving())
            admins = [version.person("admin", "large", "admin") for version in versions]
            measure(calls(admins[0], ids), runs=4)
            measure(writes(admins[0], ids))
            measure(*(jobs(admin, script) for admin in admins))
        measure(*(backups(version, scratch / str(n)) for n, version in enumerate(versions)))
        measure(commands(served, script, dataset, scratch))
    print(json.dumps(dict(sorted(times.items(), key=lambda item: -item[1]["ms"])), indent=1))


if __name__ == "__main__":
    main()
