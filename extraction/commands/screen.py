import json
import sys
from pathlib import Path

import click

from extraction.decoding import read_text
from extraction.screening.files import parse_templates
from extraction.screening.screen import Screen, movie_templates
from extraction.sources import sentences_in

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("screen")
@click.argument("file", type=FILE)
@click.option("--templates", type=FILE, help="A templates file, in place of the movie templates.")
def command(file: Path, templates: Path | None) -> None:
    """Print each sentence of FILE, a script or a native file, with its template matches."""
    screen = Screen(parse_templates(read_text(templates)) if templates else movie_templates())
    for sentence in sentences_in(file):
        matches = [match.to_json() for match in screen.matches(sentence.text)]
        line = {**sentence.to_json(), "matches": matches}
        sys.stdout.write(json.dumps(line, ensure_ascii=False) + "\n")
