"""List the files of one import, opening its folders and zips and reading its sheets of titles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath
from tempfile import mkdtemp

from annotator.importing.films import Details
from annotator.importing.models import Outcome
from extraction.errors import InputError
from extraction.events import SPLITS
from extraction.formats.archives import files_in, unpack
from extraction.formats.sources import split_named
from extraction.screenplay.lines import clean_text
from extraction.screenplay.reading import SCRIPT_SUFFIXES
from extraction.sheets import SHEET_SUFFIXES, MissingColumn, read_rows
from extraction.sources import NATIVE_SUFFIXES, SENTENCE_COLUMNS
from extraction.text import check_text

MAX_FILES = 20_000
SENTENCE_SUFFIXES = (*NATIVE_SUFFIXES, *SHEET_SUFFIXES)

# A file with one of these names says nothing of its film.
GENERIC_NAMES = ("script", "screenplay", "transcript", "draft", "final", "index", "untitled")

_TITLE_COLUMNS = {
    "file": ("file", "file name", "filename", "script", "document", "path"),
    "title": ("title", "film", "movie", "name"),
    "genre": ("genre", "genres"),
    "split": ("split",),
    "text": SENTENCE_COLUMNS["text"],
}
_NOTES = ("readme", "license", "licence", "sources", "guidelines", "schema")


@dataclass
class InputFile:
    """One file of an import. `skipped` says why it is not read, if it is not."""

    name: str
    path: Path
    titles: dict[str, Details] = field(default_factory=dict)
    skipped: tuple[Outcome, str] | None = None
    shares_stem: bool = False  # with a script in another folder of the same import

    @property
    def split(self) -> str:
        """A dataset's file keeps its split, inside its folder or not."""
        return self.path.stem if self.path.name in (f"{s}.jsonl" for s in SPLITS) else ""

    @property
    def stem(self) -> str:
        return _readable(self.path.stem)[:255]

    @property
    def folder(self) -> str:
        """Empty for a file that came by itself."""
        return PurePosixPath(self.name).parent.name.removesuffix(".zip")

    @property
    def has_rows(self) -> bool:
        return self.path.suffix.lower() in SENTENCE_SUFFIXES


def list_files(paths: Sequence[Path], scratch: Path) -> list[InputFile]:
    files = [file for path in paths for file in _files_at(path, scratch)]
    if len(files) > MAX_FILES:
        raise InputError(f"These are {len(files):,} files; the limit is {MAX_FILES:,} at a time.")
    folders = defaultdict(set)
    for file in files:
        if not (file.skipped or file.has_rows):
            folders[file.stem].add(file.path.parent)
    for file in files:
        file.shares_stem = len(folders[file.stem]) > 1
        if not file.skipped and file.path.suffix.lower() in SHEET_SUFFIXES:
            try:
                file.titles = _titles(file.path)
            except InputError as error:
                file.skipped = Outcome.REFUSED, str(error)
    return files


def title_key(name: str) -> str:
    """A sheet may name a script with or without its folder and suffix, in any letter case."""
    path = PurePath(name.replace("\\", "/"))
    stem = path.stem if path.suffix.lower() in SCRIPT_SUFFIXES else path.name
    if stem.casefold() in GENERIC_NAMES and path.parent.name:
        stem = path.parent.name
    return _readable(stem).casefold()


def _files_at(path: Path, scratch: Path) -> Iterator[InputFile]:
    name = _readable(path.resolve().name if path.is_dir() else path.name)
    if not path.is_dir() and path.suffix.lower() != ".zip":
        yield InputFile(name, path)
        return
    try:
        folder = path if path.is_dir() else unpack(path, Path(mkdtemp(dir=scratch)), name)
        files = files_in(folder)
    except (InputError, OSError) as error:
        yield InputFile(name, path, skipped=(Outcome.REFUSED, str(error)))
        return
    if (folder / "train.jsonl").is_file():
        for file in (folder / f"{split}.jsonl" for split in SPLITS):
            if file.is_file() and file.stat().st_size:
                yield InputFile(f"{name}/{file.name}", file)
    elif not files:
        yield InputFile(name, path, skipped=(Outcome.REFUSED, f"{name} has no files in it."))
    else:
        for file in files:
            inside = _readable(file.relative_to(folder).as_posix())
            yield InputFile(f"{name}/{inside}", file, skipped=_reason_to_skip(file))


def _reason_to_skip(file: Path) -> tuple[Outcome, str] | None:
    suffix = file.suffix.lower()
    if suffix == ".zip":
        return Outcome.REFUSED, "A zip inside a zip or a folder is not opened. Send it by itself."
    is_note = file.stem.lower() in _NOTES or file.name.startswith("~$")  # Office's lock files
    if is_note or not file.is_file() or suffix not in ("", *SCRIPT_SUFFIXES, *SENTENCE_SUFFIXES):
        return Outcome.SKIPPED, "This is not a script or a file of sentences."
    return None


def _titles(path: Path) -> dict[str, Details]:
    """What a sheet of titles says of each film. It is empty for a sheet of sentences."""
    titles = {}
    try:
        for number, row in read_rows(path, _TITLE_COLUMNS):
            if "text" in row:
                return {}
            try:
                titles[title_key(row["file"])] = _details(row)
            except InputError as error:
                raise InputError(f"{path.name}, row {number}: {error}") from None
    except MissingColumn:
        return {}
    return titles


def _details(row: dict[str, str]) -> Details:
    title, genre, split = row.get("title", ""), row.get("genre", ""), row.get("split", "")
    check_text(title, "The title", 300)
    check_text(genre, "The genre", 100)
    if split and not split_named(split):
        raise InputError(f"The split is {split[:40]!r}; it must be train, dev or test.")
    return Details(title, genre, split_named(split) or "")


def _readable(name: str) -> str:
    """Zips often carry UTF-8 names without saying so, and macOS parts letters from accents."""
    return name if name.isascii() else clean_text(name.encode("utf-8", "replace").decode())
