import json
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from annotator.commands.database import open_project


@click.group("model")
def command() -> None:
    """Bring a saved model into a project."""


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str | None]:
    pairs = [each.partition("=") for each in given]
    if not all(sign for _, sign, _ in pairs):
        raise click.BadParameter("write the model's name, = and the project's name.")
    return {own: new or None for own, _, new in pairs}


@command.command("import")
@click.argument("slug")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--type",
    "types",
    multiple=True,
    callback=_pairs,
    metavar="ITS=YOURS",
    help="Map one of the model's event types. With nothing after =, it is left out.",
)
@click.option(
    "--role", "roles", multiple=True, callback=_pairs, metavar="ITS=YOURS", help="Map a role."
)
@click.option("--dry-run", is_flag=True, help="Only show how the names map.")
def import_(
    slug: str, path: Path, types: dict[str, str | None], roles: dict[str, str | None], dry_run: bool
) -> None:
    """Make the saved model at PATH, a folder or a zip, a version of the project SLUG.

    It goes live unless the live model is better on dev. No worker is needed.
    """
    project = open_project(slug)
    from annotator.learning.transfer.importing import import_now
    from annotator.learning.transfer.origins import from_path

    with from_path(path) as origin, TemporaryDirectory() as local:
        names = origin.proposal(project).changed(types, roles)
        result = {"types": names.types, "roles": names.roles}
        if not dry_run:
            click.echo("Checking the model, and scoring it on dev.", err=True)
            result |= import_now(project, origin, names, Path(local))
    for note in result.get("notes", ()):
        click.echo(note, err=True)
    click.echo(json.dumps(result, ensure_ascii=False))
