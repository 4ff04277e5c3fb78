"""Time `POST /predict`, cold and warm: python -m benchmarks.trying MODEL SENTENCES.jsonl

The web server and the worker run apart. With DATABASE_URL, they share only it and the stored files.
"""

import json
import random
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from benchmarks.installation import Installation
from extraction.formats.native import read_sentences

ASKED = 200


def main(model: Path, sentences: Path) -> None:
    with TemporaryDirectory() as folder:
        site = Installation(Path(folder))
        site.environment["SCENEMARK_STARTER"] = "off"
        site.run("project", "create", "movies")
        site.run("model", "import", "movies", model)
        command = [*site.command, "worker", "--queue", "model"]
        with psutil.Popen(command, env=site.environment) as worker:
            try:
                with site.serving("--no-workers", "--processes", "1"):
                    figures = measure(site, worker, sentences)
            finally:
                worker.terminate()
    print(json.dumps(figures))


def measure(site: Installation, worker: psutil.Process, sentences: Path) -> dict[str, object]:
    admin = site.person("ada", "movies", "admin")
    while admin.call("GET", f"{admin.project}/learning")["preannotation"]:
        time.sleep(2)
    [answerer] = [each for each in worker.children() if "trying" in each.cmdline()[-1]]

    def cpu_seconds() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in (answerer, psutil.Process(site.pid)))

    def ask(text: str) -> float:
        time.sleep(random.uniform(0, 0.04))  # out of step with the worker's polling
        started = time.perf_counter()
        admin.call("POST", f"{admin.project}/predict", json={"texts": [text]})
        return 1000 * (time.perf_counter() - started)

    cold, before = ask("Peter shoots Ruth."), cpu_seconds()
    warm = [ask(each.text) for each in islice(read_sentences(sentences), ASKED)]
    return {
        "cold_ms": round(cold),
        "median_ms": round(median(warm)),
        "p95_ms": round(quantiles(warm, n=20)[-1]),
        "cpu_ms": round(1000 * (cpu_seconds() - before) / len(warm)),
        "load": round(psutil.getloadavg()[0], 1),
        "web_has_torch": "libtorch" in Path(f"/proc/{site.pid}/maps").read_text(),
    }


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
