"""Measure exports: python benchmarks/exporting.py DATASET [LABEL_STUDIO_SECONDS]

DATASET's train rows are repeated to 10,000 and 100,000 accepted labels, on a throwaway data
folder. Each figure is of a whole `scenemark export` process, its start included.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.events import Json
from extraction.formats.native import read_sentences, write_sentences

RUNS = 3


def scenemark(*arguments: object) -> Json:
    command = [sys.executable, "-m", "annotator.commands", *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed.")
    return {
        "seconds": round(time.perf_counter() - start, 3),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 3),
        "peak_mib": round(usage.ru_maxrss / 1024, 1),
    }


def fill(slug: str, dataset: Path, size: int, scratch: Path) -> Json:
    rows = zip(range(size), cycle(read_sentences(dataset / "train.jsonl")), strict=False)
    numbered = (replace(row, id=str(n), text=f"{row.text} ({n})") for n, row in rows)
    write_sentences(path := scratch / "train.jsonl", numbered)
    scenemark("project", "create", slug, "--schema", dataset / "schema.json")
    return scenemark("import", slug, path, "--accept-labels")


def export(slug: str, scratch: Path, format: str = "jsonl", runs: int = RUNS) -> Json:
    out = scratch / f"{slug}-{format}"
    measured = [scenemark("export", slug, "--format", format, "--out", out) for _ in range(runs)]
    return sorted(measured, key=lambda run: run["seconds"])[runs // 2]


def main(dataset: Path, peer_seconds: float | None) -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(SCENEMARK_HOME=f"{scratch}/home", DATABASE_URL="", REDIS_URL="")
        fill("few", dataset, 10, scratch)
        alone = export("few", scratch)
        imported = fill("small", dataset, 10_000, scratch)
        small = export("small", scratch)
        fill("large", dataset, 100_000, scratch)
        large = export("large", scratch, runs=1)
        among = export("few", scratch)
    result = {
        "import_10000": imported,
        "export_10": alone,
        "export_10_beside_110000": among,
        "export_10000": small,
        "export_100000": large,
        "memory_100000_over_10000": round(large["peak_mib"] / small["peak_mib"], 2),
        "times_as_fast_as_label_studio": peer_seconds and round(peer_seconds / small["seconds"], 1),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else None)
