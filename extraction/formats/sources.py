"""Which files of a folder or zip hold labels, in which format, and for which split."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import Json
from extraction.formats.archives import files_in, unpack
from extraction.formats.records import read_records

JSON_SUFFIXES = (".jsonl", ".json", ".ndjson")
DETECTION_RECORDS = 200
_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "dev"),
    "test": "test",
}


@dataclass(frozen=True)
class Source:
    """A file of labels to read."""

    path: Path
    name: str  # as problems name it
    split: str | None

    @cached_property
    def split_is_guessed(self) -> bool:
        """The split is only a word in a longer name, as in `bullet-train.jsonl`."""
        names = self.path.stem, self.path.absolute().parent.name
        return self.split not in map(split_named, names)


@contextmanager
def unzipped(paths: Sequence[Path]) -> Iterator[list[Path]]:
    with TemporaryDirectory() as scratch:
        yield [
            unpack(path, _made(Path(scratch, str(number), path.stem)), path.name)
            if path.suffix.lower() == ".zip"
            else path
            for number, path in enumerate(paths)
        ]


def find_sources(paths: Sequence[Path]) -> list[Source]:
    found: dict[Path, Source] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if path.suffix.lower() == ".txt":
            path = beside(path, ".ann") or path
        for file in _files(path) if path.is_dir() else [path]:
            name = file.relative_to(path).as_posix() if path.is_dir() else file.name
            found.setdefault(file.resolve(), Source(file, name, _split(file)))
    if not (sources := [source for source in found.values() if not is_schema(source.path)]):
        raise InputError("There is no labelled file here: no .jsonl, .json or .ann but a schema.")
    return sources


def beside(path: Path, suffix: str) -> Path | None:
    """The file of the same name with another suffix, in either letter case."""
    options = (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
    return next(filter(Path.is_file, options), None)


def is_schema(path: Path) -> bool:
    return path.suffix.lower() == ".conf" or path.name.lower().endswith(
        ("schema.json", "event_schema.jsonl")
    )


def split_named(word: object) -> str | None:
    return _SPLIT_WORDS.get(word.lower()) if isinstance(word, str) else None


def detect(path: Path) -> str:
    """A file's format, by its first record that shows one."""
    if path.suffix.lower() == ".ann":
        return "brat"
    if path.suffix.lower() not in JSON_SUFFIXES and not _opens_like_json(path):
        raise InputError(
            f"{path.name} is not a labelled file. Labels come in JSON, in JSON Lines, or in "
            "brat's .ann with its .txt."
        )
    for _, (_, record) in zip(range(DETECTION_RECORDS), read_records(path), strict=False):
        if isinstance(record, dict) and (format := format_of(record)):
            return format
    return "jsonl"


def format_of(record: Json) -> str | None:
    keys = (("events", "jsonl"), ("event_list", "duee"), ("event_mentions", "textee"))
    by_labels = next((format for key, format in keys if key in record), None)
    # A row with text and labels may have kept any other key from the file that it came in.
    if by_labels and "text" in record:
        return by_labels
    if "doc_key" in record or ("event" in record and "sentence" in record):
        return "dygie"
    if "annotation_id" in record and "annotator" in record:
        return "label-studio-min"
    if by_labels:
        return by_labels
    if isinstance(record.get("data"), dict) and "text" not in record:
        return "label-studio"
    if any(isinstance(record.get(key), list) for key in ("entities", "label", "labels")):
        return "doccano"
    return "textee" if "tokens" in record and "doc_id" in record else None


def _files(folder: Path) -> list[Path]:
    """A dataset folder gives only its split files; any other gives all that can hold labels."""
    top = [path for path in folder.iterdir() if path.suffix.lower() in JSON_SUFFIXES]
    if splits := [path for path in top if split_named(path.stem)]:
        return sorted(splits, key=_order)
    files = files_in(folder)
    standoff = [path for path in files if path.suffix.lower() == ".ann"]
    return sorted(standoff or (p for p in files if p.suffix.lower() in JSON_SUFFIXES), key=_order)


def _order(path: Path) -> tuple[int, Path]:
    return {"dev": 1, "test": 2}.get(_split(path) or "", 0), path


def _split(path: Path) -> str | None:
    """The one split that the file's name mentions, or else the one that its folder is named for."""
    words = [] if path.suffix.lower() == ".ann" else re.findall("[A-Za-z]+", path.stem)
    named = set(map(split_named, words)) - {None}
    return named.pop() if len(named) == 1 else split_named(path.absolute().parent.name)


def _opens_like_json(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(64).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"["))


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True)
    return folder
