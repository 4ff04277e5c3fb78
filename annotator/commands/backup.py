from datetime import UTC, datetime
from pathlib import Path

import click

from annotator.commands.database import start_django
from extraction.errors import InputError


@click.command("backup")
@click.argument("path", type=click.Path(path_type=Path), default=".")
def command(path: Path) -> None:
    """Write all data to the file PATH, or to a dated file in the folder PATH. Prints its name.

    People can go on working meanwhile.
    """
    if path.is_dir():
        path /= f"scenemark-{datetime.now(UTC):%Y-%m-%d-%H%M%S}.zip"
    if path.exists():
        raise InputError(f"{path} exists already, and a backup never overwrites.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    start_django()
    from annotator.administration.backups import back_up, summary

    click.echo(f"Backed up {summary(back_up(path))}.", err=True)
    click.echo(path)
