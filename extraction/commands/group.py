"""A click group that imports a command only to run it, so that `--help` answers at once."""

import io
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from extraction.errors import InputError


class LazyGroup(click.Group):
    def __init__(self, modules: Mapping[str, tuple[str, str]], **options: Any) -> None:
        """`modules` maps each command to its module and its one-line summary."""
        super().__init__(context_settings={"help_option_names": ["-h", "--help"]}, **options)
        self.modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.modules:
            return None
        command: click.Command = import_module(self.modules[cmd_name][0]).command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in self.modules.items()])

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # results are JSON, whatever the locale
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error
