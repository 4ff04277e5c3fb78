"""The MODEL argument of a command: a saved model's folder, or the word `starter`."""

import os
from pathlib import Path

import click

from extraction.commands.progress_bar import progress_bar
from extraction.errors import InputError
from extraction.starter.building import Starter

STARTERS = {"starter": "full", "quick-starter": "quick"}


def model_folder(name: str) -> Path:
    """The model's folder. A starter is built if need be; a saved model of its name comes first."""
    if name not in STARTERS or (Path(name) / "model.json").exists():
        if not Path(name).is_dir():
            raise InputError(f"There is no folder {name}. Name a saved model, or `starter`.")
        return Path(name)
    return built(Starter(STARTERS[name], os.environ.get("SCENEMARK_ENCODER") or None))


def built(starter: Starter) -> Path:
    if (folder := starter.folder).exists():
        return folder
    click.echo("Building the starter. This takes some minutes, and is done only once.", err=True)
    with progress_bar() as progress:
        return starter.build(progress)
