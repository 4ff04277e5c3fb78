"""Pass files between the web server and workers, which may share no disk, through storage."""

import shutil
import uuid
import zipfile
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from annotator.core.errors import ConflictError
from annotator.core.storage import listing, names_in
from extraction.errors import InputError
from extraction.formats.archives import files_in, pack

TEMPORARY = "passing"  # backups leave it out
UPLOADS = "uploads"
KEPT_FOR = timedelta(days=1)


def keep(content: "File[bytes]") -> str:
    """Store a file for a day, and return its name in storage."""
    return default_storage.save(f"{TEMPORARY}/{uuid.uuid4().hex}", content)


def keep_upload(files: Sequence["File[bytes]"]) -> str:
    """Store the files that `UploadParser` read, and return one name for `fetched_upload`."""
    return default_storage.save(f"{UPLOADS}/{uuid.uuid4().hex}.zip", File(files[0].file))


def remove_expired(spared: Container[str]) -> None:
    """Remove what `keep` and `keep_upload` stored more than a day ago."""
    oldest = timezone.now() - KEPT_FOR
    for name in (f"{top}/{name}" for top in (TEMPORARY, UPLOADS) for name in listing(top)[1]):
        with suppress(FileNotFoundError):  # another worker removed it
            if name not in spared and default_storage.get_modified_time(name) < oldest:
                default_storage.delete(name)


def open_stored(name: str) -> "File[bytes]":
    try:
        return default_storage.open(name)
    except FileNotFoundError:
        raise ConflictError("This file is no longer stored. Start again.") from None


def fetch(name: str, local: Path) -> Path:
    """Copy one stored file to the path `local`."""
    with open_stored(name) as source:
        return _copy(source, local)


@contextmanager
def fetched_upload(upload: str | dict[str, str]) -> Iterator[list[Path]]:
    """Local copies of an upload's files, under their own names and in the order sent.

    They share a folder, as brat's must, except where a name comes twice. Jobs of version 0.1 may
    hold a map from each file's own name to its stored one.
    """
    with TemporaryDirectory() as scratch:
        if isinstance(upload, dict):
            yield [fetch(stored, Path(scratch, name)) for name, stored in upload.items()]
            return
        paths, seen = [], Counter[str]()
        with open_stored(upload) as bundle, zipfile.ZipFile(bundle) as archive:
            for member in archive.namelist():
                name = PurePosixPath(member).name
                seen[name.casefold()] += 1
                with archive.open(member) as source:
                    paths.append(_copy(source, Path(scratch, str(seen[name.casefold()]), name)))
        yield paths


def store_folder(local: Path, folder: str) -> None:
    for path in files_in(local):
        with path.open("rb") as file:
            default_storage.save(f"{folder}/{path.relative_to(local).as_posix()}", File(file))


def fetch_folder(folder: str, local: Path) -> Path:
    for name in _required_names(folder):
        fetch(f"{folder}/{name}", local / name)
    return local


def remove_folder(folder: str) -> None:
    folders, files = listing(folder)
    for name in folders:
        remove_folder(f"{folder}/{name}")
    for name in files:
        default_storage.delete(f"{folder}/{name}")
    default_storage.delete(folder)


@contextmanager
def zipped(local: Path, top: str) -> "Iterator[File[bytes]]":
    """A local folder as a zip, ready to store."""
    with TemporaryFile() as file:
        pack(local, file, top)
        yield File(file)


def zip_stored_folder(folder: str, top: str) -> IO[bytes]:
    """A stored folder as a zip for a response. Weights gain little from compression."""
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w") as archive:
        for name in _required_names(folder):
            entry = zipfile.ZipInfo(f"{top}/{name}")
            entry.external_attr = 0o100644 << 16
            with (
                open_stored(f"{folder}/{name}") as source,
                archive.open(entry, "w", force_zip64=True) as target,
            ):
                shutil.copyfileobj(source, target)
    file.seek(0)
    return file


def _required_names(folder: str) -> list[str]:
    if names := names_in(folder):
        return names
    raise InputError(f"The files of {folder} are missing from the installation's storage.")


def _copy(source: "IO[bytes] | File[bytes]", local: Path) -> Path:
    local.parent.mkdir(parents=True, exist_ok=True)
    with local.open("wb") as target:
        shutil.copyfileobj(source, target)
    return local
