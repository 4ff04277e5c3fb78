import json
from pathlib import Path

import click

from extraction.screenplay.doubts import doubts_about
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.reading import read_script


@click.command("read")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Print each paragraph of the script FILE as a line of JSON, with its kind and scene.

    FILE is plain text, Markdown, Fountain, Final Draft, PDF, HTML, Word, RTF or OpenDocument.
    """
    paragraphs = read_script(file)
    click.echo("\n".join(json.dumps(p.to_json(), ensure_ascii=False) for p in paragraphs))
    if not any(paragraph.kind is Kind.ACTION for paragraph in paragraphs):
        click.echo(f"{file.name} has no action in it.", err=True)
    elif doubts := doubts_about(paragraphs):
        click.echo(f"{file.name}: {doubts}", err=True)
