"""The CPU seconds of `predict` from a cold start, in this checkout and in another.

    python -m benchmarks.cold_start MODEL SCRIPT OTHER_CHECKOUT [--other-model MODEL]

The two take turns. Each run is a new process, with the files in the system's cache.
"""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import click

EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


def predict(checkout: Path, model: Path, script: Path) -> tuple[float, int]:
    """CPU seconds, and the number of sentences."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    printed = subprocess.check_output(
        [sys.executable, "-m", "extraction", "predict", model, script],
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": str(checkout)},
    )
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, printed.count(b"\n")


@click.command(help=__doc__)
@click.argument("model", type=EXISTING)
@click.argument("script", type=EXISTING)
@click.argument("other", type=EXISTING)
@click.option("--other-model", type=EXISTING, help="If the other checkout cannot open MODEL.")
@click.option("--turns", default=2, show_default=True)
def main(model: Path, script: Path, other: Path, other_model: Path | None, turns: int) -> None:
    sides = {"this": (Path(__file__).parents[1], model), "other": (other, other_model or model)}
    runs = [{name: predict(*side, script) for name, side in sides.items()} for _ in range(turns)]
    seconds = {name: [round(run[name][0], 2) for run in runs] for name in sides}
    result = {
        "cpu_seconds": seconds,
        "sentences": {name: runs[0][name][1] for name in sides},
        "this_over_other": round(sum(seconds["this"]) / sum(seconds["other"]), 2),
    }
    click.echo(json.dumps(result))


if __name__ == "__main__":
    main()
