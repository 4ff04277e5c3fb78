"""Turn the bytes of a text file into text, whatever it was saved as."""

from pathlib import Path

import chardet

from extraction.errors import InputError


def decode(data: bytes, name: str = "The file") -> str:
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not text: it is damaged, or of another format.")
    return data.decode(encoding, "replace")


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
