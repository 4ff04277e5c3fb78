"""A command calls `open_database()` first, and imports Django's models only after it."""

import os
import time
from typing import TYPE_CHECKING

import click
import django
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from annotator.core.environment import command_line
from annotator.core.failures import is_outage, machine_trouble
from annotator.core.garbage import collect_seldom
from extraction.errors import InputError

if TYPE_CHECKING:
    from annotator.projects.models import Project

PATIENCE_SECONDS = 60


def open_database() -> None:
    """Start Django, and create or migrate the database."""
    start_django()
    from annotator.administration.upgrade import upgrade

    upgrade()


def open_project(slug: str) -> "Project":
    open_database()
    from annotator.projects.models import Project

    project = Project.objects.filter(slug=slug).first()
    if project is None:
        create = command_line("project", "create", slug)
        raise InputError(f"There is no project {slug!r}. To make it, run: {create}")
    if project.archived_at:
        restore = command_line("project", "restore", slug)
        raise InputError(f"The project {slug!r} is archived. To bring it back, run: {restore}")
    return project


def start_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error
    collect_seldom()


def prepare_to_serve() -> None:
    """For what runs unattended: check the settings, and wait for a database that is starting."""
    start_django()
    from annotator.administration.checks import TAG

    found = checks.run_checks(tags=[TAG], include_deployment_checks=True)
    if errors := [message.msg for message in found if message.is_serious()]:
        raise click.ClickException("\n".join(errors))
    for message in found:
        click.echo(f"Warning: {message.msg}", err=True)
    deadline, told = time.monotonic() + PATIENCE_SECONDS, False
    while True:
        try:
            return open_database()
        except OperationalError as error:
            if not is_outage(error) or time.monotonic() > deadline:
                raise
            if not told:
                click.echo(
                    f"{machine_trouble(error)}\nTrying for {PATIENCE_SECONDS} seconds.", err=True
                )
            told = True
            connection.close()
            time.sleep(1)
