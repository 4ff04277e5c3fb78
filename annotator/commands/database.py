"""A command calls `open_database()` first, and imports Django's models only after it."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

import click
import django
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError


def open_database() -> None:
    """Start Django, and create or migrate the database."""
    with started():
        from annotator.operations.upgrading import upgrade

        upgrade()
    gc.freeze()  # what is loaded stays, so collections need not walk it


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


def check_settings() -> None:
    with started():
        from annotator.operations.checks import TAG

        found = checks.run_checks(tags=[TAG], include_deployment_checks=True)
    if errors := [message.msg for message in found if message.is_serious()]:
        raise click.ClickException("\n".join(errors))
    for message in found:
        click.echo(f"Warning: {message.msg}", err=True)
