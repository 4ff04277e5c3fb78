"""Turn the bytes of a text file into text, whatever it was saved as."""

from pathlib import Path

import chardet

from extraction.errors import InputError

# A few accents or quotes fit almost any code page. So a file with little else to go by is taken to
# be in Unicode, or in the Windows encoding of the languages that scripts are read in.
_FEW_LETTERS = 6
_FEW_ACCENTS = 200
_ASCII = bytes(range(128))
_PLAIN = b"\t\n\f\r" + bytes(range(32, 127))
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöùúûüœ"
_WESTERN = f"{_ACCENTED}{_ACCENTED.upper()}ß‘’‚“”„«»–—…¡¿°ºª£€©½•\xa0".encode("cp1252")
_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030")


def decode(data: bytes, name: str = "The file") -> str:
    if not data.translate(None, _PLAIN):
        return data.decode()
    others = data.translate(None, _ASCII)
    is_western = len(others) <= min(_FEW_ACCENTS, len(data) / 3) and not others.strip(_WESTERN)
    few = is_western or len(set(others)) <= _FEW_LETTERS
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
