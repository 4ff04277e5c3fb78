import click

from annotator.commands.database import open_database, open_project
from extraction.errors import InputError


@click.group("user")
def command() -> None:
    """Add a person, or let one choose a new password."""


@command.command()
@click.argument("name")
@click.option("--project", "slug", required=True, help="The project's slug.")
@click.option(
    "--role", type=click.Choice(["annotator", "adjudicator", "admin"]), default="annotator"
)
@click.option("--token", is_flag=True, help="Print a new API token, last.")
def add(name: str, slug: str, role: str, token: bool) -> None:
    """Give NAME a role in a project. A new person gets a link to choose a password."""
    project = open_project(slug)
    from django.db import transaction

    from annotator.accounts.passwords import password_link
    from annotator.accounts.tokens import create_token
    from annotator.administration.people import find_or_add_user, set_role

    with transaction.atomic():
        user = find_or_add_user(name)
        set_role(project, user, role, by=None)
    if not user.has_usable_password():
        click.echo(f"{user.username} chooses a password at {password_link(user)}", err=token)
    if token:
        click.echo(create_token(user, "command line")[1])


@command.command()
@click.argument("name")
def reset(name: str) -> None:
    """Print a link at which NAME chooses a new password."""
    open_database()
    from annotator.accounts.models import User
    from annotator.accounts.passwords import password_link

    user = User.objects.named(name)
    if user is None:
        raise InputError(f"Nobody has the name {name!r}.")
    click.echo(password_link(user))
