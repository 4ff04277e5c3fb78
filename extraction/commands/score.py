import json
from pathlib import Path

import click

from extraction.formats.native import read_sentences
from extraction.scoring import score_sentences, scores_to_json

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("score")
@click.argument("gold", type=FILE)
@click.argument("predicted", type=FILE)
def command(gold: Path, predicted: Path) -> None:
    """Score the events of PREDICTED against GOLD, two native files paired by sentence id."""
    scores = score_sentences(read_sentences(gold), read_sentences(predicted))
    click.echo(json.dumps(scores_to_json(scores), indent=2))
