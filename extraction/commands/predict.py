import sys
from dataclasses import replace
from itertools import chain, tee
from pathlib import Path

import click

from extraction.commands.models import model_folder
from extraction.formats.native import to_line
from extraction.sources import sentences_in

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("predict")
@click.argument("model")
@click.argument("files", type=FILE, nargs=-1, required=True)
@click.option(
    "--parser-folder",
    type=FOLDER,
    envvar="SCENEMARK_PARSER_FOLDER",
    help="Where the parser's model now is, for a model that was trained on parsed trees.",
)
def command(model: str, files: tuple[Path, ...], parser_folder: Path | None) -> None:
    """Print each sentence of FILES (scripts or native files) with the events that MODEL finds.

    MODEL is a saved model's folder, or `starter` for English film scripts, which needs no labels.
    """
    folder = model_folder(model)
    from extraction.prediction.model import Model

    loaded = Model.load(folder, parser_folder=parser_folder)
    sentences, ahead = tee(chain.from_iterable(map(sentences_in, files)))
    predictions = loaded.predict(sentence.text for sentence in ahead)
    for prediction, sentence in zip(predictions, sentences, strict=True):
        sys.stdout.write(to_line(replace(sentence, events=prediction.events)))
