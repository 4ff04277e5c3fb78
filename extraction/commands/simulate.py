import json
from pathlib import Path
from typing import IO, Any

import click

from extraction.formats.native import read_dataset
from extraction.selection.drawing import as_svg, as_text
from extraction.training.recipe import MODELS, Recipe


def _sizes(_: click.Context, __: click.Parameter, text: str | None) -> list[int]:
    parts = [] if text is None else text.strip(", ").split(",")
    if not all(part.strip().isdecimal() for part in parts):
        raise click.BadParameter("Give numbers of sentences with commas between, as in 0,250,500.")
    return [int(part) for part in parts]


@click.command("simulate")
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", type=int, help="By default 0.")
@click.option("--sizes", callback=_sizes, help="Where to retrain. By default 250,500,1000,2000.")
@click.option(
    "--on", type=click.Choice(["dev", "test"]), help="What to score on. By default test, if any."
)
@click.option("--chart", type=click.File("w", lazy=False), help="Also draw the curves in this SVG.")
@click.option("--model", type=click.Choice(list(MODELS)), help="By default src-gat.")
@click.option("--encoder", envvar="SCENEMARK_ENCODER", help="By default, one for the device.")
@click.option("--epochs", type=int, help="By default, as many as suit each size.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, 1440),
    help="The time that a retrain may fill with a teacher. By default, it grows with the labels.",
)
@click.option("--no-starter", is_flag=True, help="Begin without the starter, on any schema.")
def command(
    dataset: Path,
    sizes: list[int],
    on: str | None,
    chart: IO[str] | None,
    minutes: float | None,
    no_starter: bool,
    **choices: Any,
) -> None:
    """Label the folder DATASET again, in the model's order and in random order.

    Prints a JSON line for each point of the two learning curves. Each point trains a model,
    except that size 0 scores what a new project begins with.
    """
    recipe = Recipe(**{name: value for name, value in choices.items() if value is not None})
    data = read_dataset(dataset)
    from extraction.selection.simulation import Simulation
    from extraction.starter.building import Starter

    starter = None if no_starter else Starter(encoder=recipe.encoder)
    simulation = Simulation(data, recipe, on, starter=starter, minutes=minutes)
    sizes = sizes or simulation.default_sizes()
    points = []
    for order in ("active", "random"):
        for point in simulation.curve(order, sizes, lambda line: click.echo(line, err=True)):
            points.append(point)
            click.echo(json.dumps(point))
    click.echo(as_text(points), err=True)
    if chart:
        chart.write(as_svg(points))
