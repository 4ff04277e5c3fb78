"""List Django's file storage, in which a folder exists only while it holds a file."""

from posixpath import join

from django.core.files.storage import default_storage


def listing(folder: str) -> tuple[list[str], list[str]]:
    """The names of the folders, and of the files, directly inside a folder."""
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []


def names_in(folder: str) -> list[str]:
    """Every file below a folder, relative to it."""
    folders, files = listing(folder)
    below = (f"{inner}/{name}" for inner in folders for name in names_in(join(folder, inner)))
    return sorted([*files, *below])
