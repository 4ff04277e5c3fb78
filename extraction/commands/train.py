import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from extraction.formats.native import read_dataset
from extraction.syntax.parsers import PARSERS
from extraction.training.recipe import CONCEPTS, GRAPHS, MODELS, Recipe

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
TICKS = 1000


@click.command("train")
@click.argument("dataset", type=FOLDER)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to save the model in.",
)
@click.option("--model", type=click.Choice(MODELS), help="By default src-gat.")
@click.option("--encoder", help="A Hugging Face name or a folder. By default, one for the device.")
@click.option("--seed", type=int, help="By default 0.")
@click.option("--epochs", type=int, help="By default, as many as suit the dataset's size.")
@click.option("--start-from", type=FOLDER, help="A saved model to go on from.")
@click.option("--parser", type=click.Choice(PARSERS), help="By default SCENEMARK_PARSER, or auto.")
@click.option("--parser-folder", type=FOLDER, help="Where the parser's model is.")
@click.option("--graph", type=click.Choice(GRAPHS), help="What graph attention runs over.")
@click.option("--concepts", type=click.Choice(CONCEPTS), help="The stages that use concepts.")
@click.option("--share", type=float, help="Train on this share of the sentences, such as 0.25.")
def command(dataset: Path, out: Path, **choices: Any) -> None:
    """Train on the folder DATASET, and print the dev scores.

    If a run is stopped, the same command goes on from its last checkpoint.
    """
    recipe = Recipe(**{name: value for name, value in choices.items() if value is not None})
    data = read_dataset(dataset)
    from extraction.training.train import train

    bar = click.progressbar(length=TICKS, file=sys.stderr, hidden=not sys.stderr.isatty())
    said = {""}

    def progress(share: float, phrase: str) -> None:
        if sys.stderr.isatty():
            bar.label = phrase
            bar.update(round(share * TICKS) - bar.pos)
        elif phrase not in said:
            said.add(phrase)
            click.echo(f"{share:4.0%} {phrase}", err=True)

    checkpoints = out / "unfinished"
    with bar:
        report = train(
            data.schema,
            data.train,
            data.dev,
            out,
            recipe,
            progress=progress,
            checkpoints=checkpoints,
        )
    with suppress(OSError):
        checkpoints.rmdir()
    (out / "report.json").write_text(json.dumps(report.to_json(), indent=2) + "\n")
    kept = (
        f"Kept epoch {report.best_epoch} of {report.epochs} in {out} after {report.seconds:.0f} s."
    )
    click.echo("\n".join([*report.notes, kept]), err=True)
    click.echo(json.dumps(report.scores, indent=2))
