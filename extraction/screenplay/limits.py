"""How much one file may hold. A long feature script is 0.4 MB of text, or 200 pages."""

import zipfile
from pathlib import Path

from extraction.errors import InputError

MB = 1_000_000
MAX_FILE_BYTES = 100 * MB
MAX_SCRIPT_CHARACTERS = 5_000_000
MAX_PAGES = 2_000
MAX_UNPACKED_DOCUMENT_BYTES = 200 * MB
MAX_SENTENCE_LENGTH = 1_000


def check_file(path: Path, limit: int = MAX_FILE_BYTES) -> None:
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if not size:
        raise InputError(f"{path.name} is empty.")
    if size > limit:
        raise InputError(f"{path.name} is {size / MB:,.0f} MB; the limit is {limit // MB:,} MB.")


def check_length(characters: int, name: str) -> None:
    if characters > MAX_SCRIPT_CHARACTERS:
        raise InputError(
            f"{name} holds over {MAX_SCRIPT_CHARACTERS:,} characters, the limit for one script."
        )


def check_office_file(path: Path) -> None:
    """Word and Excel files are zips, unless they are locked or of the older binary format."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise InputError(
            f"{path.name} is locked with a password, damaged, or not a {path.suffix} file."
        ) from None
    if size > MAX_UNPACKED_DOCUMENT_BYTES:
        limit = MAX_UNPACKED_DOCUMENT_BYTES // MB
        raise InputError(f"{path.name} unpacks to {size // MB:,} MB; the limit is {limit} MB.")
