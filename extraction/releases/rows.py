"""A release's rows, with their text or with only its hashes."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from extraction.errors import InputError
from extraction.events import Json, Sentence, events_to_stored
from extraction.formats.records import read_records

# One letter for one, so that offsets hold in a copy that was typeset differently.
_PLAIN = str.maketrans("‘’‚`´“”„–—‐‑\u00a0\t\n\r", "'''''\"\"\"----    ")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def loose_hash(text: str) -> str:
    """The same for copies that differ only in letter case, quotes or dashes."""
    return text_hash(text.translate(_PLAIN).lower())[:32]


def without_text(sentence: Sentence) -> Json:
    """Imported rows' extra keys may quote the text, so only a scene's number stays."""
    scene = sentence.extra.get("scene")
    return {
        "id": sentence.id,
        "document": sentence.document,
        **({"scene": scene} if isinstance(scene, int) else {}),
        "length": len(sentence.text),
        "sha256": text_hash(sentence.text),
        "loose_hash": loose_hash(sentence.text),
        "events": events_to_stored(sentence.events),
    }


def stored_rows(path: Path) -> Iterator[Json]:
    """The rows of a file whose checksum has been checked."""
    for line, record in read_records(path):
        if isinstance(record, InputError):
            raise InputError(f"{path.name}, line {line}: {record}")
        yield record
