"""The wording of screenplays, from one table for each language. `en.toml` explains the keys."""

import re
import tomllib
import unicodedata
from pathlib import Path

TABLES: dict[str, dict[str, str]] = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in sorted(Path(__file__).parent.glob("*.toml"))
}


def entries(key: str, language: str | None = None) -> frozenset[str]:
    """A key's entries in one language, or in all. Scripts mix languages, as with "INT."."""
    tables = [TABLES[language]] if language else TABLES.values()
    listed = (entry for table in tables for entry in table.get(key, "").split(","))
    return frozenset(filter(None, map(str.strip, listed)))


def any_of(key: str) -> str:
    """A pattern for any of a key's entries. Capitals are often typed without their accents."""
    spellings = {form for entry in entries(key) for form in (entry, _without_accents(entry))}
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return "(?:" + "|".join(map(re.escape, longest_first)).replace("'", "['’]") + ")"


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
