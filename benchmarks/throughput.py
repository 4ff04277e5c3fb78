"""How fast annotators are served: beside Label Studio, as a project grows, and under bulk work."""

import json
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click

from benchmarks.installation import Caller, Installation, installation, peak_mib
from benchmarks.label_studio import Labeller, label_studio

TEXT = "Peter picks up the pistol and shoots Ruth."
FILE_ROWS = 100_000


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


def label(
    people: Sequence[Caller | Labeller], until: Callable[[], bool], pause: float = 0
) -> dict[str, float]:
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


def report(one: dict[str, Any], other: dict[str, Any], names: tuple[str, str]) -> None:
    keys = [key for key in one if key not in ("cycles", "failures")]
    ratios = {key: round(one[key] / other[key], 3) for key in keys}
    click.echo(json.dumps({names[0]: one, names[1]: other, " / ".join(names): ratios}, indent=1))


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("program", type=click.Path(exists=True, path_type=Path))
@click.option("--sentences", default=100_000)
@click.option("--seconds", default=30)
def versus(program: Path, sentences: int, seconds: int) -> None:
    """Import, eight annotators, memory and export, beside the `label-studio` PROGRAM."""
    with installation() as served:
        served.run("project", "create", "bench")
        admin = served.person("admin", "bench", "admin")
        callers = [served.person(f"person-{number}", "bench") for number in range(8)]
        path = sentence_file(served, sentences)
        ours = {"import_s": timed(lambda: admin.wait(admin.upload(path, skip_screening=True)))}
        ours |= label(callers, after(seconds))
        ours["peak_mib"] = peak_mib(served.pid)
        served.run("project", "create", "done")
        served.run(
            "import", "done", sentence_file(served, 10_000, events=EVENTS), "--accept-labels"
        )
        out = served.folder / "export"
        ours["export_s"] = timed(
            lambda: served.run("export", "done", "--format", "jsonl", "--out", out)
        )
    with label_studio(program) as (url, pid):
        owner = Labeller(url, "admin")
        owner.create_project()
        labellers = [Labeller(url, f"person-{number}", owner.project) for number in range(8)]
        theirs = {"import_s": timed(lambda: owner.upload(texts(sentences)))}
        theirs |= label(labellers, after(seconds))
        theirs["peak_mib"] = peak_mib(pid)
        owner.create_project()
        owner.upload(texts(10_000), EVENTS)
        theirs["export_s"] = timed(owner.export)
    report(ours, theirs, ("scenemark", "label_studio"))


@main.command()
@click.option("--large", default=1_000_000)
@click.option("--seconds", default=15)
def growth(large: int, seconds: int) -> None:
    """Two annotators on 10,000 sentences, and again once the project has grown."""
    with installation() as served:
        served.run("project", "create", "bench")
        people = [served.person(name, "bench") for name in ("one", "other")]
        served.run("import", "bench", sentence_file(served, 10_000), "--skip-screening")
        small = label(people, after(seconds))
        for first in range(10_000, large, FILE_ROWS):
            path = sentence_file(served, min(FILE_ROWS, large - first), first)
            served.run("import", "bench", path, "--skip-screening")
        report(label(people, after(seconds)), small, ("large", "small"))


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
            return report(importing, quiet, ("importing", "quiet"))
        served.run("import", "bench", path, "--skip-screening")
        served.run("import", "bench", dataset, "--accept-labels")
        admin.wait(admin.call("POST", f"{admin.project}/retrain"), every=1)
        time.sleep(10)
        predicting = label([person], after(60), pause=0.1)
        jobs = admin.call("GET", f"{admin.project}/jobs")
        assert any(job["state"] == "running" for job in jobs), "Pre-annotation ended early."
        return report(predicting, quiet, ("pre-annotating", "quiet"))


if __name__ == "__main__":
    main()
