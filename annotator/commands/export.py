import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.commands.database import open_database
from extraction.formats.writing import WRITERS, Written, staged

if TYPE_CHECKING:
    from annotator.projects.models import Project

FORMAT = click.Choice(list(WRITERS), case_sensitive=False)


@click.command("export")
@click.argument("slug")
@click.option("--format", type=FORMAT, default="jsonl", show_default=True)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
def command(slug: str, format: str, out: Path) -> None:
    """Write the accepted labels of the project SLUG into a folder, split by split."""
    project = open_project(slug)
    from annotator.datasets.exporting import export_labels

    with staged(out) as folder:
        written = export_labels(project, format, folder)
    show_written(written)


def open_project(slug: str) -> "Project":
    open_database()
    from annotator.projects.models import Project

    if project := Project.objects.filter(slug=slug, archived_at=None).first():
        return project
    # Only for its message: it loads the API's libraries, a quarter of an export's time.
    from annotator.projects.access import project_named

    return project_named(slug)


def show_written(written: Written) -> None:
    for note in written.report.notes():
        click.echo(note, err=True)
    click.echo(json.dumps(written.to_json(), ensure_ascii=False))
