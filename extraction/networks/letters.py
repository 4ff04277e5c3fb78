"""Each word's characters as rows of an embedding table, which needs no alphabet."""

import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from extraction.networks.windows import Indices, Window

LETTER_ROWS = 2**15  # row 0 is padding
MOST_LETTERS = 10
CONTEXT = 3


def spell(windows: Sequence[Window]) -> Indices:
    """[b, n, l]"""
    table = np.zeros((len(windows), max(len(w.words) for w in windows), MOST_LETTERS), np.int64)
    for rows, window in zip(table, windows, strict=True):
        text = window.text
        spelled = b"".join([_rows(text[start:end]) for start, end in window.words])
        rows[: len(window.words)] = np.frombuffer(spelled, np.int64).reshape(-1, MOST_LETTERS)
    return table


@lru_cache(maxsize=2**15)
def _rows(word: str) -> bytes:
    """A character counts together with the few before it, since a maximum forgets their order."""
    letters = "^" + unicodedata.normalize("NFKC", word).lower()[:MOST_LETTERS]
    rows = np.zeros(MOST_LETTERS, np.int64)
    for last in range(1, len(letters)):
        run = letters[max(0, last - CONTEXT) : last + 1]
        rows[last - 1] = 1 + zlib.crc32(run.encode()) % (LETTER_ROWS - 1)
    return rows.tobytes()
