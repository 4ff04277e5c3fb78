"""The check for text that comes from outside."""

import re

from extraction.errors import InputError

MAX_TEXT_LENGTH = 20_000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def check_text(text: str, what: str = "The text", limit: int = MAX_TEXT_LENGTH) -> None:
    """Refuse text that a database or an export could not hold."""
    if len(text) > limit:
        raise InputError(f"{what} has {len(text):,} characters; the limit is {limit:,}.")
    if found := _UNSTORABLE.search(text):
        cause = "a NUL character" if found[0] == "\x00" else "half an emoji (a lone surrogate)"
        raise InputError(f"{what} holds {cause} at offset {found.start()}.")
