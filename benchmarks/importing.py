"""How the time and memory of `scenemark import` grow, and how long it keeps other writers waiting.

    python -m benchmarks.importing SCREENPLAYS [--times N] [--beside CHECKOUT] [--runs N]

It imports and screens the scripts in text/ and gold/ into a new SQLite project, and then N (10)
copies of them into another. Each copy's sentences are changed, or they would be repeats.
`--beside` names another version's source, which takes turns with this one.
"""

import json
import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from benchmarks.installation import HERE, scenemark


def write_copies(scripts, times, folder):
    folder.mkdir()
    for script in scripts:
        for copy in range(times):
            mark = b" %d." % copy if copy else b"."
            text = re.sub(rb"(?<=[a-z]{3})(?<!Mrs)[.!](?=\s)", mark, script.read_bytes())
            (folder / f"{script.stem}-{copy}.txt").write_bytes(text)


def megabytes(pid):
    """Of a process and all that it has started."""
    with suppress(psutil.Error):
        family = [process := psutil.Process(pid), *process.children(recursive=True)]
        return sum(each.memory_info().rss for each in family) // 2**20
    return 0


def measure(scripts, times, checkout):
    command = scenemark(checkout)
    with TemporaryDirectory() as home:
        env = {**os.environ, "SCENEMARK_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
        quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        write_copies(scripts, times, Path(home, "scripts"))
        subprocess.run([*command, "project", "create", "films"], check=True, **quiet)
        path = Path(home, "scenemark.sqlite3")
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            start, waits, peak = time.perf_counter(), [], 0
            child = subprocess.Popen([*command, "import", "films", f"{home}/scripts"], **quiet)
            while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
                asked = time.perf_counter()
                database.executescript("BEGIN IMMEDIATE; COMMIT")  # as a claim or a submit does
                waits.append(time.perf_counter() - asked)
                peak = peak if len(waits) % 4 else max(peak, megabytes(child.pid))
                time.sleep(0.05)
            seconds, (_, status, usage) = time.perf_counter() - start, ended
            assert status == 0, "The import failed."
            stages = "SELECT stage, count(*) FROM corpus_sentence GROUP BY stage"
            waits.sort()
            return {
                "scripts": database.execute("SELECT count(*) FROM corpus_script").fetchone()[0],
                "sentences": dict(database.execute(stages)),
                "seconds": round(seconds, 1),
                "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
                "peak_mb": peak,
                "writer_wait_ms": {
                    "p95": round(1000 * waits[int(0.95 * len(waits))]),
                    "max": round(1000 * waits[-1]),
                },
            }


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--times", default=10, show_default=True)
@click.option("--beside", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", default=1, show_default=True)
def main(folder, times, beside, runs):
    scripts = sorted([*folder.glob("text/*.txt"), *folder.glob("gold/*.txt")])
    for copies in sorted({1, times}):
        for checkout in [HERE, *filter(None, [beside])] * runs:
            found = measure(scripts, copies, checkout)
            print(json.dumps({"copies": copies, "beside": checkout != HERE, **found}), flush=True)


if __name__ == "__main__":
    main()
