"""The `scenemark` command. Each module holds one click `command`."""

from typing import Any

import click

from extraction.commands import COMMANDS
from extraction.commands.group import LazyGroup

PROJECT_COMMANDS = {
    "serve": ("annotator.commands.serve", "Run the web server and its workers."),
    "worker": ("annotator.commands.worker", "Run workers alone."),
    "project": ("annotator.commands.project", "Make or restore a project."),
    "user": ("annotator.commands.user", "Add a person, or let one choose a new password."),
    "import": ("annotator.commands.import_", "Bring scripts, sentences or labels into a project."),
    "export": ("annotator.commands.export", "Write a project's accepted labels."),
    "correct": ("annotator.commands.correct", "Replace labels with those of a corrected export."),
    "model": ("annotator.commands.model", "Bring a saved model into a project."),
    "release": ("annotator.commands.release", "Freeze, list, compare and download releases."),
    "refill": ("annotator.commands.refill", "Put the text back into a release that has none."),
    "backup": ("annotator.commands.backup", "Write all data to one file."),
    "restore": ("annotator.commands.restore", "Load a backup into an empty installation."),
}


class Commands(LazyGroup):
    """In every command, trouble with the disk or the database becomes a plain message."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            # Django loads only here, so that commands which need no database start quickly.
            from annotator.core.failures import machine_trouble

            if cause := machine_trouble(error):
                raise click.ClickException(cause) from error
            raise


main = Commands(PROJECT_COMMANDS | COMMANDS, help="Make event-extraction datasets.")
