"""The native format: JSON Lines, one sentence a line, in a folder of three splits and a schema."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from extraction.errors import InputError
from extraction.events import SPLITS, Sentence
from extraction.schema import Schema
from extraction.validation import check_text, parse_events

_KEYS = frozenset({"id", "document", "text", "events"})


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
    for number, line in numbered_lines(path):
        try:
            yield parse_line(line, path.stem, number, schema)
        except InputError as error:
            raise InputError(f"{path.name}, line {number}: {error}") from None


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a JSON Lines file that are not empty, in any encoding that JSON allows."""
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))
        with path.open(encoding=encoding) as lines:
            yield from ((n, line) for n, line in enumerate(lines, 1) if line.strip())
    except UnicodeError:
        raise InputError(f"{path.name} is not Unicode text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def parse_line(line: str, stem: str, number: int, schema: Schema | None = None) -> Sentence:
    """Check one line. The file's stem and the line's number stand in for a missing id or film."""
    try:
        raw = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a line of JSON ({error}).") from None
    if not isinstance(raw, dict) or not isinstance(text := raw.get("text"), str):
        raise InputError("Each line must be an object with a 'text'.")
    check_text(text)
    return Sentence(
        _identifier(raw, "id", f"{stem}-{number}"),
        _identifier(raw, "document", stem),
        text,
        parse_events([] if raw.get("events") is None else raw["events"], text, schema),
        {key: value for key, value in raw.items() if key not in _KEYS},
    )


def to_line(sentence: Sentence) -> str:
    return json.dumps(sentence.to_json(), ensure_ascii=False) + "\n"


def write_sentences(path: Path, sentences: Iterable[Sentence]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(to_line, sentences))


def _identifier(raw: dict[str, object], key: str, default: str) -> str:
    value = raw.get(key)
    if value is None or value == "":
        return default
    if not isinstance(value, str | int):
        raise InputError(f"'{key}' must be text.")
    check_text(str(value), f"'{key}'", 255)
    return str(value)
