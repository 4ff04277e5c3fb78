from pathlib import Path

import click

from annotator.commands.database import start_django


@click.command("restore")
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(path: Path) -> None:
    """Load the backup PATH into an empty installation, on SQLite or PostgreSQL."""
    start_django()
    from annotator.administration.backups import summary
    from annotator.administration.restore import restore

    click.echo(f"Restored {summary(restore(path))}.")
