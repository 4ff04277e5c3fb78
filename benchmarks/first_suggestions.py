"""Time a new installation from its first upload to hints, and to the starter's suggestions.

    python -m benchmarks.first_suggestions SCRIPT [--starters FOLDER]

It prints seconds since the project was made. `--starters` is the `starter` folder of a home that
has built both stages. The training is then skipped, and what is left is the application's overhead.
"""

import json
import shutil
import time
from pathlib import Path

import click
import psutil

from benchmarks.installation import Caller, installation

SLUG = "movies"


def wait_for_source(person: Caller, source: str, every: float) -> None:
    """Skip sentences until one comes with this source's suggestion."""
    while (offered := person.next())["suggestion_source"] != source:
        person.call("POST", f"/api/assignments/{offered['id']}/skip", json={})
        time.sleep(every)


def cpu_seconds(pid: int) -> float:
    """Of the server, its workers, and the jobs that have ended or are running."""
    server = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in [server, *server.children(recursive=True)])


@click.command(help=__doc__)
@click.argument("script", type=click.Path(exists=True, path_type=Path))
@click.option("--starters", type=click.Path(exists=True, path_type=Path))
def main(script: Path, starters: Path | None) -> None:
    with installation() as served:
        if starters:
            shutil.copytree(starters, served.folder / "home/starter")
        served.run("project", "create", SLUG)
        started, used = time.monotonic(), cpu_seconds(served.pid)
        admin, person = served.person("ada", SLUG, "admin"), served.person("bo", SLUG)
        admin.call("PATCH", admin.project, json={"filter_hits": False})

        def report(step: str) -> None:
            seconds, cpu = time.monotonic() - started, cpu_seconds(served.pid) - used
            figures = {"step": step, "seconds": round(seconds, 1), "cpu_seconds": round(cpu, 1)}
            click.echo(json.dumps(figures))

        def wait_for_stage(*stages: str) -> None:
            while admin.call("GET", f"{admin.project}/learning")["starter"]["stage"] not in stages:
                time.sleep(2)

        report("upload begins")
        admin.wait(admin.upload(script), every=0.5)
        report("script imported")
        wait_for_source(person, "template", 0)
        report("hints")
        wait_for_stage("quick", "full")
        wait_for_source(person, "starter", 3)
        report("first suggestions")
        wait_for_stage("full")
        report("full starter")
        while admin.call("GET", f"{admin.project}/learning")["preannotation"]:
            time.sleep(2)
        report("every sentence read")


if __name__ == "__main__":
    main()
