"""The native format: JSON Lines, one sentence a line, in a folder of three splits and a schema."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from extraction.errors import InputError
from extraction.events import SPLITS, Json, Sentence
from extraction.formats.records import MAX_RECORD, json_line, read_records, write_lines
from extraction.schema import Schema
from extraction.text import check_text
from extraction.validation import parse_events

KEYS = frozenset({"id", "document", "text", "events"})
MAX_NESTING = 30

Splits = Callable[[str], Iterable[Sentence]]  # the rows of the split that is named


@dataclass(frozen=True)
class Dataset:
    schema: Schema
    train: list[Sentence]
    dev: list[Sentence]
    test: list[Sentence]


def read_dataset(folder: Path) -> Dataset:
    if not (folder / "train.jsonl").is_file():
        raise InputError(f"{folder} is not a dataset: it has no train.jsonl.")
    schema = Schema.load(folder / "schema.json")
    paths = (folder / f"{split}.jsonl" for split in SPLITS)
    return Dataset(schema, *(list(read_sentences(p, schema)) if p.exists() else [] for p in paths))


def read_sentences(path: Path, schema: Schema | None = None) -> Iterator[Sentence]:
    for number, record in read_records(path):
        try:
            if isinstance(record, InputError):
                raise record
            yield parse_record(record, path.stem, number, schema)
        except InputError as error:
            raise InputError(f"{path.name}, line {number}: {error}") from None


def parse_record(raw: Json, stem: str, number: int, schema: Schema | None = None) -> Sentence:
    """Check one record. The file's stem and the line's number stand in for a missing id or film."""
    if not isinstance(text := raw.get("text"), str):
        raise InputError("Each line must be an object with a 'text'.")
    check_text(text)
    extra = {key: value for key, value in raw.items() if key not in KEYS}
    if extra:
        _check_extra(extra, MAX_NESTING)
    return Sentence(
        _identifier(raw, "id", f"{stem}-{number}"),
        _identifier(raw, "document", stem),
        text,
        parse_events([] if raw.get("events") is None else raw["events"], text, schema),
        extra,
    )


def to_line(sentence: Sentence) -> str:
    return json_line(sentence.to_json())


def write_sentences(path: Path, sentences: Iterable[Sentence]) -> None:
    write_lines(path, map(to_line, sentences))


def _check_extra(value: object, depth: int) -> None:
    """Unknown keys are stored and exported again, so they too must be fit for that."""
    if depth < 0:
        raise InputError(f"An extra key is nested more than {MAX_NESTING} deep.")
    if isinstance(value, str):
        check_text(value, "An extra key", MAX_RECORD)
    elif isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"An extra key holds {value}, which JSON does not allow. Write null.")
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check_extra(item, depth - 1)


def _identifier(raw: dict[str, object], key: str, default: str) -> str:
    value = raw.get(key)
    if value is None or value == "":
        return default
    if not isinstance(value, str | int):
        raise InputError(f"'{key}' must be text.")
    check_text(str(value), f"'{key}'", 255)
    return str(value)
