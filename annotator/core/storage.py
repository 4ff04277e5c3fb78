"""Django's file storage, in which a folder exists only while it holds a file."""

from collections.abc import Container
from contextlib import suppress
from datetime import timedelta
from posixpath import join

from django.core.files.storage import default_storage
from django.utils import timezone


def listing(folder: str) -> tuple[list[str], list[str]]:
    """Its folders and its files."""
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []


def names_in(folder: str) -> list[str]:
    """Every file below a folder, relative to it."""
    folders, files = listing(folder)
    below = (f"{inner}/{name}" for inner in folders for name in names_in(join(folder, inner)))
    return sorted([*files, *below])


def sweep(folder: str, age: timedelta, spared: Container[str] = ()) -> None:
    """Remove the folder's own files that are older than `age`."""
    oldest = timezone.now() - age
    for name in (join(folder, name) for name in listing(folder)[1]):
        with suppress(FileNotFoundError):  # another process is sweeping too
            if name not in spared and default_storage.get_modified_time(name) < oldest:
                default_storage.delete(name)
