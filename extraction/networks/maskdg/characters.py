"""Hash each word's characters into rows of an embedding table, so that no alphabet is needed."""

import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from extraction.networks.windows import Indices, Window

CHARACTER_ROWS = 2**15  # row 0 is padding
MAX_CHARACTERS = 10
CONTEXT = 3


def character_ids(windows: Sequence[Window]) -> Indices:
    """The embedding rows of each word's characters: [b, n, l]."""
    table = np.zeros((len(windows), max(len(w.words) for w in windows), MAX_CHARACTERS), np.int64)
    for rows, window in zip(table, windows, strict=True):
        text = window.text
        row_bytes = b"".join([_rows(text[start:end]) for start, end in window.words])
        rows[: len(window.words)] = np.frombuffer(row_bytes, np.int64).reshape(-1, MAX_CHARACTERS)
    return table


@lru_cache(maxsize=2**15)
def _rows(word: str) -> bytes:
    """Hash each character with the few before it, since max pooling loses their order."""
    characters = "^" + unicodedata.normalize("NFKC", word).lower()[:MAX_CHARACTERS]
    rows = np.zeros(MAX_CHARACTERS, np.int64)
    for last in range(1, len(characters)):
        run = characters[max(0, last - CONTEXT) : last + 1]
        rows[last - 1] = 1 + zlib.crc32(run.encode()) % (CHARACTER_ROWS - 1)
    return rows.tobytes()
