"""Files that pass between the web server and a worker, which may be on another machine."""

import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from django.core.files import File
from django.core.files.storage import default_storage

from annotator.core.errors import ConflictError
from annotator.core.storage import sweep
from extraction.errors import InputError
from extraction.formats.archives import pack
from extraction.formats.brat_writer import INDEX

PASSING = "passing"
KEPT_FOR = timedelta(days=1)

Stored = dict[str, str]  # the name that a person gave a file -> its name in storage


def keep(content: "File[bytes]") -> str:
    """Store a file for a day."""
    sweep(PASSING, KEPT_FOR)
    return _store(content)


def keep_uploads(uploads: Sequence["File[bytes]"]) -> Stored:
    if len({upload.name for upload in uploads}) < len(uploads):
        raise InputError("Two files have the same name. Upload their folder as a zip.")
    sweep(PASSING, KEPT_FOR)
    return {str(upload.name): _store(upload) for upload in uploads}


def open_stored(name: str) -> "File[bytes]":
    try:
        return default_storage.open(name)
    except FileNotFoundError:
        raise ConflictError("This file is no longer stored. Start again.") from None


@contextmanager
def fetched(files: Stored) -> Iterator[list[Path]]:
    """Local copies in one folder, as brat needs, and the paths to read among them."""
    with TemporaryDirectory() as scratch:
        for name, stored in files.items():
            with open_stored(stored) as source, Path(scratch, name).open("wb") as target:
                shutil.copyfileobj(source, target)
        yield [Path(scratch, name) for name in files if name != INDEX]


@contextmanager
def zipped(folder: Path, top: str) -> "Iterator[File[bytes]]":
    with TemporaryFile() as file:
        pack(folder, file, top)
        yield File(file)


def _store(content: "File[bytes]") -> str:
    return default_storage.save(f"{PASSING}/{uuid.uuid4().hex}", content)
