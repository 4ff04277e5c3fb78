"""What the model's order saves over random order, as the mean of several seeds.

    python -m benchmarks.learning_curves DATASET --keep FOLDER

It trains two models for each size and seed. Finished curves in FOLDER are not run again.
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from extraction.events import Json
from extraction.formats.native import read_dataset
from extraction.selection.curves import cost_to_reach
from extraction.selection.drawing import argument_f1
from extraction.selection.simulation import Simulation
from extraction.training.recipe import Recipe

# Both orders retrain at the same sizes, so that their suggestions are equally fresh.
ROUNDS = (100, 200, 350, 500, 750, 1000, 1500)
SIZES = {"active": ROUNDS, "random": (*ROUNDS, 2000)}


def one_curve(settings: Json, order: str, seed: int, keep: Path) -> list[Json]:
    path = keep / f"{order}-{seed}.json"
    if not path.exists() or json.loads(path.read_text())["settings"] != settings:
        keep.mkdir(parents=True, exist_ok=True)
        data = read_dataset(Path(settings["dataset"]))
        simulation = Simulation(data, Recipe(seed=seed, **settings["recipe"]), settings["on"])
        sizes = [round(settings["scale"] * size) for size in SIZES[order]]
        points = simulation.curve(order, sizes, lambda line: print(line, file=sys.stderr))
        path.write_text(json.dumps({"settings": settings, "points": list(points)}))
    return list(json.loads(path.read_text())["points"])


def mean_point(points: tuple[Json, ...]) -> Json:
    return {
        "sentences": points[0]["sentences"],
        "actions": fmean(p["actions"] for p in points),
        "actions_unaided": fmean(p["actions_unaided"] for p in points),
        "argument_f1": fmean(map(argument_f1, points)),
        "argument_f1_by_seed": [argument_f1(p) for p in points],
        "macro_argument_f1": fmean(p["macro_f1"]["argument_cls"] for p in points),
        "macro_trigger_f1": fmean(p["macro_f1"]["trigger_cls"] for p in points),
        "actions_over_those_from_nothing": {
            name: fmean(
                own[name] / own["from_nothing"]
                for own in (p["actions_per_sentence"] for p in points)
            )
            for name in ("with_suggestions", "without_near_misses")
        },
    }


def saving(curves: dict[str, list[Json]], measure: str) -> Json:
    """What each order spends to reach the score of random order's last point. Null: never."""
    last = curves["random"][-1]
    costs = {
        cost: {
            "random": last[cost],
            "active": cost_to_reach(
                [(p[cost], p[measure]) for p in curves["active"]], last[measure]
            ),
        }
        for cost in ("sentences", "actions", "actions_unaided")
    }
    return {"score": last[measure], **costs}


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--scale", default=1.0, help="Multiplies every size, for a quicker look.")
@click.option("--on", type=click.Choice(["dev", "test"]))
@click.option("--encoder")
@click.option("--epochs", type=int)
def main(
    dataset: Path, keep: Path, seeds: int, scale: float, on: str | None, **recipe: Any
) -> None:
    settings = {"dataset": str(dataset.resolve()), "scale": scale, "on": on, "recipe": recipe}
    curves = {}
    for order in SIZES:
        runs = [one_curve(settings, order, seed, keep) for seed in range(seeds)]
        curves[order] = [mean_point(points) for points in zip(*runs, strict=True)]
    savings = {name: saving(curves, name) for name in ("argument_f1", "macro_argument_f1")}
    print(json.dumps({"seeds": seeds, "to_reach": savings, "curves": curves}, indent=2))


if __name__ == "__main__":
    main()
