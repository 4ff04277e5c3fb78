import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from extraction.commands.models import built
from extraction.commands.progress_bar import progress_bar
from extraction.errors import InputError
from extraction.formats.native import Dataset, read_dataset
from extraction.languages import LANGUAGES
from extraction.sources import sentences_in
from extraction.starter.building import Starter
from extraction.syntax.parsers import PARSERS
from extraction.training.course import MOST_MINUTES
from extraction.training.recipe import CONCEPTS, GRAPHS, MODELS, Recipe

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
RESEARCH = ("without", "graph", "concepts", "share")


class TrainCommand(click.Command):
    """Lists the research options under a heading of their own in `--help`."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": [], "Research options": []}
        for option in self.get_params(ctx):
            if row := option.get_help_record(ctx):
                sections["Research options" if option.name in RESEARCH else "Options"].append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


@click.command("train", cls=TrainCommand)
@click.argument("dataset", type=FOLDER)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder to save the model in.",
)
@click.option("--model", type=click.Choice(list(MODELS)), help="By default src-gat.")
@click.option(
    "--encoder", help="A Hugging Face name or a folder. By default, one that fits the time."
)
@click.option("--layers", type=int, help="Keep only so many of the encoder's lower layers.")
@click.option(
    "--language", type=click.Choice(list(LANGUAGES)), help="By default, found from the text."
)
@click.option(
    "--text",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="More text for a model that learns its own word vectors. May be repeated.",
)
@click.option("--seed", type=int, help="By default 0.")
@click.option("--epochs", type=int, help="By default, as many as suit the dataset's size.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, 1440),
    default=MOST_MINUTES,
    help="The time that a CPU may take for the strong encoder, by default 20. "
    "With 0, the model has the fast encoder, and predicts three times as fast.",
)
@click.option("--start-from", type=FOLDER, help="A saved model to continue training.")
@click.option("--parser", type=click.Choice(PARSERS), help="By default SCENEMARK_PARSER, or auto.")
@click.option("--parser-folder", type=FOLDER, help="Where the parser's model is.")
@click.option("--without", multiple=True, help="A part of the model to turn off. May be repeated.")
@click.option("--graph", type=click.Choice(GRAPHS), help="What graph attention runs over.")
@click.option("--concepts", type=click.Choice(CONCEPTS), help="The stages that use concepts.")
@click.option("--share", type=float, help="Train on this share of the sentences, such as 0.25.")
@click.option("--no-starter", is_flag=True, help="Learn from DATASET alone, on any schema.")
def command(
    dataset: Path,
    out: Path,
    text: tuple[Path, ...],
    minutes: float,
    no_starter: bool,
    **choices: Any,
) -> None:
    """Train on the folder DATASET, and print the dev scores.

    The default model for the movie schema also learns from the starter.
    If a run is stopped, the same command goes on from its last checkpoint.
    """
    recipe = Recipe(**{name: value for name, value in choices.items() if value is not None})
    if text and not recipe.own_encoder:
        models = " or ".join(name for name, kind in MODELS.items() if kind.own_encoder)
        raise InputError(f"--text trains word vectors, which only {models} without --encoder has.")
    data = read_dataset(dataset)
    from extraction.prediction.folder import check_writable
    from extraction.training.defaults import is_default, train_default
    from extraction.training.train import train

    if is_default(recipe):
        check_writable(out)
        starter = None if no_starter else Starter()
        run = partial(train_default, data, minutes=minutes, starter=starter, build=built)
    else:
        run = partial(train, data.schema, data.train, data.dev, unlabelled=_unlabelled(text, data))
    checkpoints = out / "unfinished"
    with progress_bar() as progress:
        report = run(out, recipe, progress=progress, checkpoints=checkpoints)
    with suppress(OSError):
        checkpoints.rmdir()
    (out / "report.json").write_text(json.dumps(report.to_json(), indent=2) + "\n")
    kept = (
        f"Kept epoch {report.best_epoch} of {report.epochs} in {out} after {report.seconds:.0f} s."
    )
    click.echo("\n".join([*report.notes, *_threads_note(report.device), kept]), err=True)
    click.echo(json.dumps(report.scores, indent=2))


def _threads_note(device: str) -> list[str]:
    """Sums are added up in another order on other threads, and training magnifies the rounding."""
    import torch

    note = (
        f"To get this same model again, use the same seed and OMP_NUM_THREADS="
        f"{torch.get_num_threads()}: the number of threads changes the result."
    )
    return [note] if device == "cpu" else []


def _unlabelled(paths: tuple[Path, ...], data: Dataset) -> Iterator[str]:
    """Nothing learns from a dev or test film, or from text that is in one."""
    films = {sentence.document for sentence in (*data.dev, *data.test)}
    texts = {sentence.text for sentence in (*data.dev, *data.test)}
    for path in paths:
        for sentence in sentences_in(path):
            if sentence.document not in films and sentence.text not in texts:
                yield sentence.text
