import gc
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from extraction.commands.models import model_folder
from extraction.errors import InputError
from extraction.events import Sentence
from extraction.formats.native import to_line, write_sentences
from extraction.sources import is_script, sentences_in

if TYPE_CHECKING:
    from extraction.characters.films import LinkedFilm
    from extraction.prediction.model import Model

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FORMATS = ("jsonl", "html", "xlsx", "csv", "edges")


@click.command("predict")
@click.argument("model")
@click.argument("files", type=FILE, nargs=-1, required=True)
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    help="Native lines (the default), the film page, the sheet of events, or an edge list.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write, in place of standard output. Its ending is the default format.",
)
@click.option(
    "--parser-folder",
    type=FOLDER,
    envvar="SCENEMARK_PARSER_FOLDER",
    help="Where the parser's model now is, for a model that was trained on parsed trees.",
)
def command(
    model: str,
    files: tuple[Path, ...],
    format: str | None,
    out: Path | None,
    parser_folder: Path | None,
) -> None:
    """Print each sentence of FILES (scripts or native files) with the events that MODEL finds.

    MODEL is a saved model's folder, or `starter` for English film scripts, which needs no labels.
    In a script, each person argument is linked to its character.
    """
    ending = out.suffix[1:].lower() if out else ""
    format = format or (ending if ending in FORMATS else "jsonl")
    _check_output(files, format, out)
    folder = model_folder(model)
    loaded = _load(folder, parser_folder)
    if format == "jsonl" and not out:
        sys.stdout.writelines(map(to_line, _sentences(loaded, files)))
    elif out:
        from extraction.formats.writing import staged

        with staged(out.parent) as scratch:
            _write(scratch / out.name, format, loaded, files)
    else:
        with TemporaryDirectory() as temporary:
            _write(path := Path(temporary, "result"), format, loaded, files)
            with path.open("rb") as written:
                shutil.copyfileobj(written, sys.stdout.buffer)


def _load(folder: Path, parser_folder: Path | None) -> "Model":
    """torch's many objects last to the end, so the garbage collector need never walk them."""
    gc.disable()
    try:
        from extraction.prediction.model import Model

        return Model.load(folder, parser_folder=parser_folder)
    finally:
        gc.freeze()
        gc.enable()


def _check_output(files: tuple[Path, ...], format: str, out: Path | None) -> None:
    if format in ("html", "edges") and (len(files) > 1 or not is_script(files[0])):
        raise InputError(f"--format {format} shows the characters of one film. Give one script.")
    if format == "xlsx" and not out and sys.stdout.isatty():
        raise InputError("An Excel file cannot be shown in a terminal. Add --out FILE.xlsx.")
    if out and out.exists() and any(map(out.samefile, files)):
        raise InputError(f"{out.name} is one of the files to read. Choose another for --out.")


def _predicted(model: "Model", sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    sentences, ahead = tee(sentences)
    predictions = model.predict(sentence.text for sentence in ahead)
    for prediction, sentence in zip(predictions, sentences, strict=True):
        yield replace(sentence, events=prediction.events)


def _sentences(model: "Model", files: Iterable[Path]) -> Iterator[Sentence]:
    for path in files:
        if is_script(path):
            yield from _film(model, path).sentences
        else:
            yield from _predicted(model, sentences_in(path))


def _film(model: "Model", path: Path) -> "LinkedFilm":
    from extraction.characters.films import LinkedFilm, link_script

    if is_script(path):
        return link_script(path, partial(_predicted, model), model.schema)
    return LinkedFilm(path.stem, _predicted(model, sentences_in(path)), {})


def _write(path: Path, format: str, model: "Model", files: Iterable[Path]) -> None:
    if format == "jsonl":
        write_sentences(path, _sentences(model, files))
        return
    from extraction.characters.films import write_films

    write_films(path, format, (_film(model, each) for each in files), model.schema)
