"""How the time and memory of `scenemark import` grow, and how long it keeps other writers waiting.

    python -m benchmarks.importing SCREENPLAYS [TIMES]

It imports and screens the scripts in text/ and gold/ into a new SQLite project, and then TIMES
(10) copies of them into another. Each copy's sentences are changed, or they would be repeats.
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

SCENEMARK = [sys.executable, "-m", "annotator.commands"]


def write_copies(scripts, times, folder):
    folder.mkdir()
    for script in scripts:
        for copy in range(times):
            mark = b" %d." % copy if copy else b"."
            text = re.sub(rb"(?<=[a-z]{3})(?<!Mrs)[.!](?=\s)", mark, script.read_bytes())
            (folder / f"{script.stem}-{copy}.txt").write_bytes(text)


def measure(scripts, times):
    with TemporaryDirectory() as home:
        env = {**os.environ, "SCENEMARK_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
        quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        write_copies(scripts, times, Path(home, "scripts"))
        subprocess.run([*SCENEMARK, "project", "create", "films"], check=True, **quiet)
        path = Path(home, "scenemark.sqlite3")
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            start, waits = time.perf_counter(), []
            child = subprocess.Popen([*SCENEMARK, "import", "films", f"{home}/scripts"], **quiet)
            while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
                asked = time.perf_counter()
                database.executescript("BEGIN IMMEDIATE; COMMIT")  # as a claim or a submit does
                waits.append(time.perf_counter() - asked)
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
                "peak_mb": round(usage.ru_maxrss / 1024),
                "writer_wait_ms": {
                    "p95": round(1000 * waits[int(0.95 * len(waits))]),
                    "max": round(1000 * waits[-1]),
                },
            }


def main(folder, times):
    scripts = sorted([*folder.glob("text/*.txt"), *folder.glob("gold/*.txt")])
    once, many = measure(scripts, 1), measure(scripts, times)
    ratios = {key: round(many[key] / once[key], 2) for key in ("seconds", "cpu_seconds", "peak_mb")}
    print(json.dumps({"once": once, f"times_{times}": many, "ratios": ratios}, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 10)
