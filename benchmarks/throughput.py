"""How fast annotators are served: beside Label Studio, as a project grows, and under bulk work."""

import json
import os
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks.installation import Caller, Installation, Memory, installation
from benchmarks.label_studio import Labeller, label_studio
from tests.services import PostgreSQL

Figures = dict[str, float]
Team = Sequence[Caller | Labeller]

TEXT = "Peter picks up the pistol and shoots Ruth."
FILE_ROWS = 100_000
WARM_UP_SECONDS = 2


def _span(words: str) -> dict[str, Any]:
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), "text": words}


ROLES = {"Attacker": "Peter", "Victim": "Ruth", "Weapon": "pistol"}
ARGUMENTS = [{"role": role, **_span(words)} for role, words in ROLES.items()]
EVENTS = [{"type": "Exchange of Fire", "trigger": _span("shoots"), "arguments": ARGUMENTS}]


def texts(count: int, first: int = 0) -> list[str]:
    return [f"{TEXT} (Scene {number}.)" for number in range(first, first + count)]


def sentence_file(served: Installation, count: int, first: int = 0, **more: Any) -> Path:
    """A film for every 2,500 sentences, which is about a feature's length."""
    path = served.folder / f"from-{first}.jsonl"
    rows = (
        {"document": f"film-{number // 2500}", "text": text, **more}
        for number, text in enumerate(texts(count, first), first)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return round(time.perf_counter() - start, 3)


def label(people: Team, until: Callable[[], bool], pause: float = 0) -> Figures:
    """Everyone takes and answers sentences at once. A failed call is counted, not timed."""
    cycles: list[tuple[float, float]] = []
    failures: list[RuntimeError] = []

    def work(person: Caller | Labeller) -> None:
        while not until():
            try:
                start = time.perf_counter()
                assignment = person.next()
                taken = time.perf_counter()
                person.submit(assignment, EVENTS)
                cycles.append((taken - start, time.perf_counter() - taken))
            except RuntimeError as error:
                failures.append(error)
            time.sleep(pause)

    with ThreadPoolExecutor(len(people)) as pool:
        seconds = timed(lambda: list(pool.map(work, people)))
    return {
        "cycles": len(cycles),
        "failures": len(failures),
        "cycles_per_s": round(len(cycles) / seconds, 2),
        "next_ms": round(1000 * statistics.median(cycle[0] for cycle in cycles), 2),
        "submit_ms": round(1000 * statistics.median(cycle[1] for cycle in cycles), 2),
        "p95_ms": round(1000 * statistics.quantiles(map(sum, cycles), n=20)[-1], 1),
    }


def after(seconds: float) -> Callable[[], bool]:
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


def ratios(one: Figures, other: Figures) -> Figures:
    keys = [key for key in one if key in other and key not in ("cycles", "failures")]
    return {key: round(one[key] / other[key], 3) for key in keys}


def spread(runs: Sequence[Figures]) -> dict[str, str]:
    """Each figure's median over the runs, then its lowest and its highest."""
    columns = {key: sorted(run[key] for run in runs if key in run) for key in runs[0]}
    return {
        key: f"{statistics.median(each):g}" + f" ({each[0]:g} to {each[-1]:g})" * (len(each) > 1)
        for key, each in columns.items()
    }


def report(runs: dict[str, list[Figures]]) -> None:
    """Each side's figures, and their ratios, run by run, to those of the last side."""
    *others, last = runs
    for name in others:
        runs[f"{name} / {last}"] = list(map(ratios, runs[name], runs[last]))
    click.echo(json.dumps({name: spread(each) for name, each in runs.items()}, indent=1))


def in_turns(teams: dict[str, Team], runs: int, seconds: float) -> dict[str, list[Figures]]:
    """Each team warms up, and then they take turns, so that the machine's noise falls on all."""
    for team in teams.values():
        label(team, after(WARM_UP_SECONDS))
    turns = [{name: label(teams[name], after(seconds)) for name in teams} for _ in range(runs)]
    return {name: [turn[name] for turn in turns] for name in teams}


@click.group()
def main() -> None:
    os.environ["SCENEMARK_STARTER"] = "off"  # `versus` measures its cost apart


@main.command()
@click.argument("program", type=click.Path(exists=True, path_type=Path))
@click.option("--sentences", default=100_000)
@click.option("--exported", default=10_000)
@click.option("--seconds", default=20)
@click.option("--runs", default=3)
def versus(program: Path, sentences: int, exported: int, seconds: int, runs: int) -> None:
    """Import, eight annotators, memory and export, beside the `label-studio` PROGRAM."""
    names = [f"person-{number}" for number in range(8)]
    with TemporaryDirectory() as folder, label_studio(program) as (url, pid):
        owner, served = Labeller(url, "admin"), Installation(Path(folder))
        owner.create_project()
        labellers = [Labeller(url, name, owner.project) for name in names]
        with served.serving(), Memory(served.pid) as ours, Memory(pid) as theirs:
            served.run("project", "create", "bench")
            admin = served.person("admin", "bench", "admin")
            callers = [served.person(name, "bench") for name in names]
            path = sentence_file(served, sentences)
            our_import = timed(lambda: admin.wait(admin.upload(path, skip_screening=True)))
            their_import = timed(lambda: owner.upload(texts(sentences)))
            figures = in_turns({"scenemark": callers, "label_studio": labellers}, runs, seconds)
        figures["scenemark"][0] |= {"import_s": our_import, **ours.figures()}
        figures["label_studio"][0] |= {"import_s": their_import, **theirs.figures()}

        served.environment["SCENEMARK_STARTER"] = "on"
        with served.serving(), Memory(served.pid) as ours:
            for caller in (admin, *callers):
                caller.url = served.url
            while not is_at_work(admin, "build starter"):
                time.sleep(1)
            building = in_turns({"scenemark, building the starter": callers}, runs, seconds / 2)
        next(iter(building.values()))[0] |= ours.figures()

        served.run("project", "create", "done")
        path = sentence_file(served, exported, events=EVENTS)
        served.run("import", "done", path, "--accept-labels")
        export = ("export", "done", "--format", "jsonl", "--out", served.folder / "export")
        figures["scenemark"][0]["export_s"] = timed(lambda: served.run(*export))
        owner.create_project()
        owner.upload(texts(exported), EVENTS)
        figures["label_studio"][0]["export_s"] = timed(owner.export)
    report(building | figures)


def is_at_work(admin: Caller, kind: str) -> bool:
    jobs = [job for job in admin.call("GET", f"{admin.project}/jobs") if job["kind"] == kind]
    assert not any(job["error"] for job in jobs), jobs
    return any(job["state"] == "running" and job["progress"] for job in jobs)


@main.command()
@click.option("--large", default=1_000_000)
@click.option("--seconds", default=2)
@click.option("--runs", default=5)
@click.option("--postgresql", is_flag=True, help="Start a throwaway server for each size.")
def growth(large: int, seconds: int, runs: int, postgresql: bool) -> None:
    """Two annotators on a large installation, and two on one of 10,000 sentences."""
    teams: dict[str, Team] = {}
    with ExitStack() as stack:
        for name, size in (("large", large), ("small", 10_000)):
            served = Installation(Path(stack.enter_context(TemporaryDirectory())))
            if postgresql:
                served.environment["DATABASE_URL"] = stack.enter_context(PostgreSQL()).url
            served.run("project", "create", "bench")
            for first in range(0, size, FILE_ROWS):
                path = sentence_file(served, min(FILE_ROWS, size - first), first)
                served.run("import", "bench", path, "--skip-screening")
            stack.enter_context(served.serving("--no-workers"))
            teams[name] = [served.person(person, "bench") for person in ("one", "other")]
        report(in_turns(teams, runs, seconds))


@main.command()
@click.option("--dataset", type=click.Path(exists=True, path_type=Path))
def busy(dataset: Path | None) -> None:
    """An annotator at ten sentences a second, alone and while 100,000 more are imported.

    With a labelled --dataset, instead for a minute while a model trained on it pre-annotates them.
    """
    with installation() as served:
        served.run("project", "create", "bench")
        admin, person = served.person("admin", "bench", "admin"), served.person("one", "bench")
        served.run("import", "bench", sentence_file(served, 10_000), "--skip-screening")
        path = sentence_file(served, FILE_ROWS, 10_000)
        quiet = label([person], after(20), pause=0.1)
        if not dataset:
            job = admin.upload(path, skip_screening=True)
            importing = label([person], lambda: not admin.is_running(job), pause=0.1)
            return report({"importing": [importing], "quiet": [quiet]})
        served.run("import", "bench", path, "--skip-screening")
        served.run("import", "bench", dataset, "--accept-labels")
        admin.wait(admin.call("POST", f"{admin.project}/retrain"), every=1)
        time.sleep(10)
        predicting = label([person], after(60), pause=0.1)
        assert is_at_work(admin, "preannotate"), "Pre-annotation ended early."
        return report({"pre-annotating": [predicting], "quiet": [quiet]})


if __name__ == "__main__":
    main()
