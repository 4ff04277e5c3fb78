"""A command calls `open_database()` first, and imports Django's models only after it."""

import os

import click
import django


def open_database() -> None:
    """Start Django, and create or migrate the database."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    django.setup()
    from django.db import OperationalError

    from annotator.operations.upgrading import upgrade

    try:
        upgrade()
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be opened: {error}") from error
