"""Which files of a folder or zip hold labels, and for which split."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.formats.archives import files_in, unpack
from extraction.formats.detection import JSON_SUFFIXES, STANDOFF_SUFFIXES, named_format

# brat and UIMA have no place for a row's film and keys, so each folder lists them in this file.
INDEX = "sentences.index"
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
        for file in _files(path) if path.is_dir() else [path]:
            if file.is_file() and file.suffix.lower() in (".txt", *STANDOFF_SUFFIXES):
                options = (beside(file, suffix) for suffix in STANDOFF_SUFFIXES)
                file = next(filter(None, options), file)
            name = file.relative_to(path).as_posix() if path.is_dir() else file.name
            found.setdefault(file.resolve(), Source(file, name, _split(file)))
    sources = [s for s in found.values() if not is_schema(s.path) and s.path.name != INDEX]
    if not sources:
        raise InputError(
            "There is no labelled file here: no .jsonl, .json, .ann, .a2 or .xmi but a schema."
        )
    return sources


def beside(path: Path, suffix: str) -> Path | None:
    """The file of the same name with another suffix, in either letter case."""
    options = (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
    return next(filter(Path.is_file, options), None)


def is_schema(path: Path) -> bool:
    endings = (".conf", "schema.json", "event_schema.jsonl")
    return path.name.lower().endswith(endings) or is_type_system(path)


def is_type_system(path: Path) -> bool:
    return path.suffix.lower() == ".xml" and "typesystem" in path.name.lower()


def split_named(word: object) -> str | None:
    return _SPLIT_WORDS.get(word.lower()) if isinstance(word, str) else None


def _files(folder: Path) -> list[Path]:
    """A dataset folder gives only its split files; any other gives all that can hold labels."""
    if documents := _inception_documents(folder):
        return documents
    top = [path for path in folder.iterdir() if path.suffix.lower() in JSON_SUFFIXES]
    if splits := [path for path in top if split_named(path.stem)]:
        return sorted(splits, key=_order)
    files = files_in(folder)
    for suffixes in (STANDOFF_SUFFIXES, (".xmi",), (".ser",), JSON_SUFFIXES):
        if found := [p for p in files if p.suffix.lower() in suffixes and not is_schema(p)]:
            return sorted(found[:1] if ".ser" in suffixes else found, key=_order)
    # A file of a format that is not read is found too, so that it can be refused by name.
    return [*islice(filter(named_format, files), 1)]


def _inception_documents(folder: Path) -> list[Path]:
    """A project has a folder for each document. The curator's stands for the annotators'."""
    if not any(folder.glob("exportedproject*.json")):
        return []
    found = [*folder.glob("annotation/*/"), *folder.glob("curation/*/")]
    return sorted({path.name: path for path in found if any(path.iterdir())}.values())


def _order(path: Path) -> tuple[int, Path]:
    return {"dev": 1, "test": 2}.get(_split(path) or "", 0), path


def _split(path: Path) -> str | None:
    """The one split that the file's name mentions, or else the one that its folder is named for."""
    # A file that holds one document is named for that document.
    is_document = path.suffix.lower() in (*STANDOFF_SUFFIXES, ".xmi") or path.is_dir()
    words = (
        [] if is_document or (path.parent / INDEX).exists() else re.findall("[A-Za-z]+", path.stem)
    )
    named = set(map(split_named, words)) - {None}
    return named.pop() if len(named) == 1 else split_named(path.absolute().parent.name)


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True)
    return folder
