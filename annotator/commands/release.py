import json
import shutil
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.commands.database import open_project
from annotator.commands.export import FORMAT, show_written
from extraction.formats.writing import staged

if TYPE_CHECKING:
    from annotator.releases.models import Release


@click.group("release")
def command() -> None:
    """Freeze, list, compare and download releases."""


@command.command()
@click.argument("slug")
@click.argument("name")
@click.option("--with-answers", is_flag=True, help="Add each person's answers, by pseudonym.")
@click.option("--no-text", is_flag=True, help="Offsets and hashes only; see `scenemark refill`.")
def create(slug: str, name: str, with_answers: bool, no_text: bool) -> None:
    """Freeze the accepted labels of the project SLUG as the release NAME."""
    project = open_project(slug)
    from annotator.releases.freezing import freeze

    _show(freeze(project, name, by=None, text=not no_text, answers=with_answers))


@command.command("list")
@click.argument("slug")
def list_(slug: str) -> None:
    """Print a JSON line for each release."""
    for release in open_project(slug).releases.order_by("pk"):
        _show(release)


@command.command()
@click.argument("slug")
@click.argument("name")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder, or a .zip.")
@click.option("--format", type=FORMAT, help="Convert its rows, instead of giving it as frozen.")
def download(slug: str, name: str, out: Path, format: str | None) -> None:
    """Write the release NAME."""
    if format and out.suffix == ".zip":
        raise click.UsageError("With --format, --out must be a folder.")
    project = open_project(slug)
    from annotator.core.files import open_stored
    from annotator.releases.reading import export_release, release_folder, release_named

    release = release_named(project, name)
    with staged(out.parent if out.suffix == ".zip" else out) as folder:
        if format:
            written = export_release(release, format, folder)
        elif out.suffix == ".zip":
            with open_stored(release.file) as source, (folder / out.name).open("wb") as target:
                shutil.copyfileobj(source, target)
        else:
            with release_folder(release) as frozen:
                shutil.copytree(frozen, folder, dirs_exist_ok=True)
    if format:
        show_written(written)
    else:
        _show(release)


@command.command()
@click.argument("slug")
@click.argument("before")
@click.argument("after")
def compare(slug: str, before: str, after: str) -> None:
    """Print what changed from the release BEFORE to the release AFTER."""
    project = open_project(slug)
    from annotator.releases.reading import compare_releases, release_named

    comparison = compare_releases(release_named(project, before), release_named(project, after))
    click.echo(json.dumps(comparison, ensure_ascii=False, indent=2))


def _show(release: "Release") -> None:
    click.echo(json.dumps(release.to_json(), default=datetime.isoformat))
