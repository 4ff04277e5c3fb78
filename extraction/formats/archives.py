"""Zip files: packed to the same bytes each time, and unpacked within limits."""

import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any, cast

from extraction.errors import InputError

MAX_FILES = 500_000
MAX_UNPACKED = 4 * 2**30


def pack(folder: Path, into: IO[bytes], top: str) -> None:
    """Zip a folder's files, in order and without their times, under the folder name `top`."""
    with zipfile.ZipFile(into, "w") as archive:
        for path in files_in(folder):
            entry = zipfile.ZipInfo(f"{top}/{path.relative_to(folder).as_posix()}")
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
            entry.file_size = path.stat().st_size
            with path.open("rb") as source, open_to_write(archive, entry) as target:
                shutil.copyfileobj(source, target)


def open_to_write(
    archive: zipfile.ZipFile, entry: str | zipfile.ZipInfo, *, force_zip64: bool = False
) -> IO[bytes]:
    """A deflated entry, at several times zlib's speed. `zipfile` has no public way to ask that."""
    from isal import isal_zlib

    target: Any = archive.open(entry, "w", force_zip64=force_zip64)
    target._compressor = isal_zlib.compressobj(1, wbits=-15)
    return cast(IO[bytes], target)


def open_to_read(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    from isal import isal_zlib

    source: Any = archive.open(name)
    if archive.getinfo(name).compress_type == zipfile.ZIP_DEFLATED:
        source._decompressor = isal_zlib.decompressobj(-15)
    return cast(IO[bytes], source)


def unpack(source: Path | IO[bytes], into: Path, name: str) -> Path:
    """Unzip, and return the folder that holds the contents."""
    try:
        with zipfile.ZipFile(source) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_FILES or sum(e.file_size for e in entries) > MAX_UNPACKED:
                limits = f"{MAX_FILES:,} files and {MAX_UNPACKED // 2**30} GiB"
                raise InputError(f"{name} unpacks to more than the limit of {limits}.")
            archive.extractall(into)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise InputError(f"{name} cannot be unzipped ({error}).") from None
    while len(inside := [p for p in into.iterdir() if not _hidden(p)]) == 1 and inside[0].is_dir():
        into = inside[0]
    return into


def files_in(folder: Path) -> list[Path]:
    """Every file below a folder, in order, but for those that systems leave behind."""
    found = []
    for path in sorted(folder.iterdir()):
        if not _hidden(path):
            found += files_in(path) if path.is_dir() and not path.is_symlink() else [path]
    return found


def _hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name == "__MACOSX"
