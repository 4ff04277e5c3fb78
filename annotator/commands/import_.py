import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.commands.database import open_project
from extraction.events import SPLITS
from extraction.formats.reading import READERS
from extraction.text import check_text

if TYPE_CHECKING:
    from annotator.importing.films import Details
    from annotator.projects.models import Project


@click.command("import")
@click.argument("slug")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--skip-screening", is_flag=True, help="Send every sentence straight to annotation.")
@click.option("--accept-labels", is_flag=True, help="Take the files' events as accepted labels.")
@click.option("--as-suggestions", is_flag=True, help="Take the files' events as suggestions.")
@click.option(
    "--format",
    type=click.Choice(list(READERS), case_sensitive=False),
    help="The labelled files' format, where it cannot be told from them.",
)
@click.option(
    "--add-attributes",
    is_flag=True,
    help="First add to the schema the attributes, such as Polarity, that the labels use.",
)
@click.option("--title", default="", help="The film's title, for a single script.")
@click.option("--genre", default="", help="The genre of the scripts' films.")
@click.option("--split", type=click.Choice(SPLITS), help="The split of the scripts' films.")
def command(
    slug: str,
    paths: tuple[Path, ...],
    skip_screening: bool,
    accept_labels: bool,
    as_suggestions: bool,
    format: str | None,
    add_attributes: bool,
    title: str,
    genre: str,
    split: str | None,
) -> None:
    """Bring scripts, sentences or labels into the project SLUG, from files, folders or zips.

    It prints a line of JSON for each file, and exits with 1 if any was refused.
    """
    labelled = accept_labels or as_suggestions
    if skip_screening + accept_labels + as_suggestions > 1:
        raise click.UsageError("Choose one of --skip-screening, --accept-labels, --as-suggestions.")
    if format not in (None, "jsonl") and not labelled:
        raise click.UsageError(f"--format {format} needs --accept-labels or --as-suggestions.")
    if add_attributes and not labelled:
        raise click.UsageError("--add-attributes needs --accept-labels or --as-suggestions.")
    if labelled and (title or genre or split):
        raise click.UsageError("--title, --genre and --split are for files without labels.")
    check_text(title, "The title", 300)
    check_text(genre, "The genre", 100)
    project = open_project(slug)
    from annotator.importing.films import Details
    from annotator.importing.label_import import import_labels

    if not labelled:
        _import_text(project, paths, Details(title, genre, split or ""), skip_screening)
        return
    if add_attributes:
        _add_attributes(project, paths, format)
    outcome = import_labels(project, paths, accept=accept_labels, format=format)
    for note in outcome.notes():
        click.echo(note, err=True)
    if names := dict.fromkeys(name for _, name, _ in outcome.report.lacking):
        click.echo(f"To keep {', '.join(names)}, import again with --add-attributes.", err=True)
    click.echo(json.dumps(outcome.to_json(), ensure_ascii=False))


def _add_attributes(project: "Project", paths: tuple[Path, ...], format: str | None) -> None:
    from annotator.administration.schema_changes import change_schema
    from annotator.administration.schema_edits import Edit
    from annotator.importing.label_attributes import missing_attributes
    from annotator.importing.label_import import preview_labels

    report = preview_labels(project, paths, accept=True, format=format).report
    report.raise_problems()
    for each in missing_attributes(report, project.schema):
        edit = Edit("add_attribute", each["name"], types=each["types"], values=each["values"])
        change_schema(project, edit, version=None, by=None)
        click.echo(f"Added {each['name']} to the schema: {', '.join(each['values'])}.", err=True)


def _import_text(
    project: "Project", paths: tuple[Path, ...], details: "Details", skip_screening: bool
) -> None:
    from annotator.importing.importer import Importer
    from annotator.importing.models import Outcome, Report

    outcomes: Counter[str] = Counter()

    def tell(report: Report) -> None:
        outcomes[report.outcome] += 1
        click.echo(json.dumps(report.to_json(), ensure_ascii=False))
        if report.outcome == Outcome.REFUSED:
            click.echo(f"Refused: {report.message}", err=True)

    Importer(project, by=None, details=details, skip_screening=skip_screening).run(paths, tell)
    click.echo(", ".join(f"{count:,} {name}" for name, count in outcomes.items()), err=True)
    if outcomes[Outcome.REFUSED]:
        raise SystemExit(1)
