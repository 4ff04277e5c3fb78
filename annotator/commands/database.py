"""A command calls `open_database()` first, and imports Django's models only after it."""

import gc
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
import django
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from annotator.core.failures import is_outage
from extraction.errors import InputError

if TYPE_CHECKING:
    from annotator.projects.models import Project

PATIENCE_SECONDS = 60


def open_database() -> None:
    """Start Django, and create or migrate the database."""
    with started():
        from annotator.administration.upgrading import upgrade

        upgrade()
    gc.freeze()  # what is loaded stays, so collections need not walk it


def open_project(slug: str) -> "Project":
    open_database()
    from annotator.projects.models import Project

    if project := Project.objects.filter(slug=slug, archived_at=None).first():
        return project
    raise InputError(f"There is no project {slug!r}. `scenemark project create` makes one.")


@contextmanager
def started() -> Iterator[None]:
    """Start Django. What is wrong with the settings or the machine becomes a plain message."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    try:
        django.setup()
        yield
    except (ImproperlyConfigured, OSError) as error:
        raise click.ClickException(str(error)) from error
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from error


def prepare_to_serve() -> None:
    """For what runs unattended: check the settings, and wait for a database that is starting."""
    with started():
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
        except click.ClickException as error:
            if not is_outage(error.__cause__ or error) or time.monotonic() > deadline:
                raise
            if not told:
                click.echo(f"{error.message}\nTrying for {PATIENCE_SECONDS} seconds.", err=True)
            told = True
            connection.close()
            time.sleep(1)
