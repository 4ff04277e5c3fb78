from pathlib import Path

import click

from annotator.commands.export import show_written
from extraction.formats.writing import staged
from extraction.releases.refilling import refill

EXISTING = click.Path(exists=True, path_type=Path)


@click.command("refill")
@click.argument("release", type=EXISTING)
@click.argument("scripts", type=EXISTING, nargs=-1, required=True)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
def command(release: Path, scripts: tuple[Path, ...], out: Path) -> None:
    """Put the text back into RELEASE from SCRIPTS, your own files or folders of them."""
    with staged(out) as folder:
        written = refill(release, scripts, folder)
    show_written(written)
