import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from annotator.commands.database import open_project
from extraction.errors import InputError
from extraction.events import events_to_json
from extraction.formats.reading import READERS
from extraction.messages import counted
from extraction.text import check_text

if TYPE_CHECKING:
    from annotator.projects.models import Member


@click.command("correct")
@click.argument("slug")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--by", "name", required=True, help="The admin who answers for the change.")
@click.option("--apply", is_flag=True, help="Change the labels. Without it, only preview.")
@click.option("--reason", default="", help="Why, for the history. --apply needs it.")
@click.option("--revision", help="Refuse unless the change is the one that this preview showed.")
@click.option("--undo", type=click.IntRange(1, 2**62), metavar="ID", help="Undo this correction.")
@click.option(
    "--format",
    type=click.Choice(list(READERS), case_sensitive=False),
    help="The files' format, where it cannot be told from them.",
)
def command(
    slug: str,
    paths: tuple[Path, ...],
    name: str,
    apply: bool,
    reason: str,
    revision: str | None,
    undo: int | None,
    format: str | None,
) -> None:
    """Replace accepted labels of the project SLUG with those in a corrected export.

    A preview prints a line of JSON for each label that would change. The last line sums up.
    """
    if bool(paths) == bool(undo):
        raise click.UsageError("Give either the corrected files or --undo.")
    if paths and apply and not reason.strip():
        raise click.UsageError("--apply needs a --reason.")
    check_text(reason, "The reason", 300)
    member = _admin(slug, name)
    from annotator.browsing.words.corrections_json import corrections_json
    from annotator.importing.corrected_export import plan_import, read_export
    from annotator.labelling import corrections
    from annotator.labelling.blindness import note_labels_seen

    project = member.project
    if undo:
        if (correction := project.corrections.filter(pk=undo).first()) is None:
            raise InputError(f"The project has no correction {undo}.")
        _print(corrections_json([corrections.undo(correction, by=member)])[0])
        return
    export = read_export(project, paths, format)
    note_labels_seen(member)
    plan = plan_import(project, export)
    for why, count in plan.left_alone.most_common():
        click.echo(f"{counted(count, 'row')} left alone. {why}.", err=True)
    if apply and (plan.changes or revision):
        done = corrections.apply(plan, reason.strip(), by=member, revision=revision)
        _print(corrections_json([done])[0])
        return
    for label, after in plan.changes:
        before, wanted = (events_to_json(e, label.text) for e in (label.events, after or ()))
        _print({"sentence": label.sentence, "text": label.text, "before": before, "after": wanted})
    _print({"labels": len(plan.changes), "revision": plan.revision})
    if plan.changes:
        click.echo("Nothing was changed. To change them, add --apply and a --reason.", err=True)


def _admin(slug: str, name: str) -> "Member":
    project = open_project(slug)
    from annotator.accounts.models import User
    from annotator.projects.access import active_members
    from annotator.projects.models import Role

    admins = active_members().filter(project=project, role=Role.ADMIN)
    if (member := admins.filter(user=User.objects.named(name)).first()) is None:
        raise InputError(f"The project {slug!r} has no admin named {name!r}.")
    return member


def _print(row: object) -> None:
    click.echo(json.dumps(row, ensure_ascii=False, default=str))
