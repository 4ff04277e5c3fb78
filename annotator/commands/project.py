from pathlib import Path

import click

from annotator.commands.database import open_database
from extraction.formats.schemas import load_schema
from extraction.languages import LANGUAGES


@click.group("project")
def command() -> None:
    """Make or restore a project."""


@command.command()
@click.argument("slug")
@click.option("--name", default="", help="The name that pages show; by default, the slug.")
@click.option(
    "--schema",
    type=click.Path(exists=True, path_type=Path),
    help="A schema, or labelled data to draw one from. By default, the movie schema.",
)
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES)),
    help="en, zh, or und for any other. By default, that of the event types' names.",
)
def create(slug: str, name: str, schema: Path | None, language: str | None) -> None:
    """Make the project SLUG."""
    loaded = load_schema(schema) if schema else None
    open_database()
    from annotator.administration.projects import create_project

    project = create_project(slug, by=None, name=name, schema=loaded, language=language)
    click.echo(f"Created the project {slug}, in {LANGUAGES[project.language]}.")


@command.command()
@click.argument("slug")
def restore(slug: str) -> None:
    """Bring back an archived project."""
    open_database()
    from annotator.administration.projects import restore_project

    restore_project(slug)
    click.echo(f"Restored the project {slug}.")
