"""What the model's order saves over random order, as the mean of several seeds.

    python -m benchmarks.learning_curves DATASET --keep FOLDER

It builds a starter for each seed, and two models for each size and seed.
Finished curves in FOLDER are not run again.
"""

import json
import sys
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from extraction.events import Json
from extraction.formats.native import read_dataset
from extraction.selection.curves import cost_to_reach
from extraction.selection.drawing import argument_f1
from extraction.selection.simulation import Simulation
from extraction.starter.building import Starter
from extraction.training.recipe import Recipe

# Both orders retrain at the same sizes, so that their suggestions are equally fresh.
SIZES = "0,100,350,1000"
ORDERS = ("active", "random")


def one_curve(settings: Json, order: str, seed: int, keep: Path) -> list[Json]:
    path = keep / f"{order}-{seed}.json"
    if not path.exists() or json.loads(path.read_text())["settings"] != settings:
        keep.mkdir(parents=True, exist_ok=True)
        data = read_dataset(Path(settings["dataset"]))
        recipe = Recipe(seed=seed, **settings["recipe"])
        starter = Starter(encoder=recipe.encoder, seed=seed) if settings["starter"] else None
        simulation = Simulation(
            data, recipe, settings["on"], starter=starter, minutes=settings["minutes"]
        )
        points = simulation.curve(order, settings["sizes"], partial(print, file=sys.stderr))
        path.write_text(json.dumps({"settings": settings, "points": list(points)}))
    return list(json.loads(path.read_text())["points"])


def mean_point(points: tuple[Json, ...]) -> Json:
    return {
        "sentences": points[0]["sentences"],
        "actions": fmean(p["actions"] for p in points),
        "actions_unaided": fmean(p["actions_unaided"] for p in points),
        "team_actions": fmean(p["team_actions"] for p in points),
        "trigger_f1": fmean(p["scores"]["trigger_cls"]["f1"] for p in points),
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


def to_reach(curve: list[Json], f1: float) -> Json:
    """What an order spends to reach this argument F1. Null: it never does."""
    costs = ("sentences", "actions", "team_actions")
    return {cost: cost_to_reach([(p[cost], p["argument_f1"]) for p in curve], f1) for cost in costs}


@click.command(help=__doc__)
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--seeds", default=3, show_default=True)
@click.option("--sizes", default=SIZES, show_default=True)
@click.option("--target", type=float, multiple=True, help="An argument F1 to reach, such as 0.736.")
@click.option("--minutes", type=float, help="For each retrain. With 0, there is no teacher.")
@click.option("--starter/--no-starter", default=True)
@click.option("--on", type=click.Choice(["dev", "test"]))
@click.option("--encoder")
@click.option("--epochs", type=int)
def main(
    dataset: Path, keep: Path, seeds: int, sizes: str, target: tuple[float, ...], **choices: Any
) -> None:
    recipe = {name: choices.pop(name) for name in ("encoder", "epochs")}
    settings = {"dataset": str(dataset.resolve()), "recipe": recipe, **choices}
    settings["sizes"] = [int(size) for size in sizes.split(",")]
    runs = [[one_curve(settings, order, seed, keep) for order in ORDERS] for seed in range(seeds)]
    curves = {
        order: [mean_point(points) for points in zip(*own, strict=True)]
        for order, own in zip(ORDERS, zip(*runs, strict=True), strict=True)
    }
    targets = (*target, *(point["argument_f1"] for point in curves["random"][1:]))
    costs = [
        {"argument_f1": f1, **{order: to_reach(curves[order], f1) for order in ORDERS}}
        for f1 in targets
    ]
    print(json.dumps({"seeds": seeds, "to_reach": costs, "curves": curves}, indent=2))


if __name__ == "__main__":
    main()
