import json
from pathlib import Path

import click

from annotator.commands.database import open_project
from extraction.formats.writing import WRITERS, Written, staged

FORMAT = click.Choice(list(WRITERS), case_sensitive=False)


@click.command("export")
@click.argument("slug")
@click.option("--format", type=FORMAT, default="jsonl", show_default=True)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
def command(slug: str, format: str, out: Path) -> None:
    """Write the accepted labels of the project SLUG into a folder, split by split."""
    project = open_project(slug)
    from annotator.releases.exporting import export_labels

    with staged(out) as folder:
        written = export_labels(project, format, folder)
    show_written(written)


def show_written(written: Written) -> None:
    for note in written.report.notes():
        click.echo(note, err=True)
    click.echo(json.dumps(written.to_json(), ensure_ascii=False))
