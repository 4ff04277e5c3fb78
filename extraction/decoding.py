"""Turn the bytes of a text file into text, whatever it was saved as."""

from pathlib import Path

import chardet

from extraction.errors import InputError

# A few accents or quotes fit almost any code page, so such a file is taken to be in Unicode or
# in the Windows encoding of English or Chinese. Other languages use more letters than this.
_FEW_LETTERS = 6
_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030")


def decode(data: bytes, name: str = "The file") -> str:
    few = sum(byte in data for byte in range(128, 256)) <= _FEW_LETTERS
    encoding = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        prefer_superset=True,
        include_encodings=_USUAL if few else None,
    )["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not text: it is damaged, or of another format.")
    return data.decode(encoding, "replace")


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
