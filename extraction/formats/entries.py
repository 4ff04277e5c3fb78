"""Entries: the unchecked rows, in native JSON, that every reader of labels produces."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from extraction.errors import InputError
from extraction.events import Json
from extraction.formats.native import KEYS
from extraction.formats.records import MAX_RECORD
from extraction.formats.report import Lose
from extraction.schema import Schema


class Entry(NamedTuple):
    raw: Json
    settled: bool = True  # false when nobody has given a final answer for it
    start: int = 0  # in its document
    number: int = 1  # of its record, for a row that has no id


@dataclass(frozen=True)
class Context:
    """What a reader needs besides its record: the schema, and a way to count losses."""

    schema: Schema | None  # None while one is being drawn from the file
    lose: Lose
    stem: str  # of the file
    number: int  # of the record in the file

    def name(self, *given: object) -> str:
        """The first id that the record gives, or else one from its place."""
        found = next((each for each in given if each not in (None, "")), None)
        if not isinstance(found, str | int | None):
            raise InputError("'id' must be text.")
        return f"{self.stem}-{self.number}" if found is None else str(found)


def check_marked(characters: int, whose: str) -> None:
    """Readers compare each span with its words, so a document's spans are limited as a whole."""
    if characters > MAX_RECORD:
        raise InputError(
            f"{whose} spans add up to more than the limit of {MAX_RECORD:,} characters."
        )


def other_keys(record: Json, known: Collection[str]) -> Json:
    return {key: value for key, value in record.items() if key not in known and key not in KEYS}
