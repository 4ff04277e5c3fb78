"""The part of importing a script that needs no database. Other processes can do it ahead."""

from collections.abc import Iterable, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from annotator.core.pools import process_pool
from extraction.screening.screen import Match, Screen, Template
from extraction.screenplay.doubts import doubts_about
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.reading import read_script
from extraction.screenplay.sentences import sentences_of

FEWEST_BYTES = 1_000_000  # in all; about five scripts repay the start of the processes
LARGEST_FILE = 5_000_000  # a larger one is read alone, so that memory stays low
PROCESSES = 2  # more would only wait for the database


class Wanted(NamedTuple):
    kinds: tuple[Kind, ...]  # of the paragraphs to label
    templates: tuple[Template, ...]


class Prepared(NamedTuple):
    paragraphs: list[Paragraph]
    cuts: list[tuple[int, int, str]]
    matches: dict[str, list[Match]]  # by text
    doubts: str


def cut_script(
    paragraphs: Sequence[Paragraph], kinds: Sequence[Kind]
) -> list[tuple[int, int, str]]:
    """Each sentence to label: its paragraph's position, its start there, and its text."""
    return [
        (position, start, text)
        for position, paragraph in enumerate(paragraphs)
        if paragraph.kind in kinds
        for start, text in sentences_of(paragraph.text)
    ]


def prepare(path: Path, wanted: Wanted) -> Prepared:
    paragraphs, screen = read_script(path), _screen(wanted.templates)
    cuts = cut_script(paragraphs, wanted.kinds)
    matches = {text: screen.matches(text) for *_, text in cuts} if screen.templates else {}
    return Prepared(paragraphs, cuts, matches, doubts_about(paragraphs))


_screen = lru_cache(1)(Screen)


class Preparer:
    """Prepares the next few of these files while the last is being stored. Close it afterwards."""

    def __init__(self, paths: Iterable[Path]) -> None:
        sizes = {path: path.stat().st_size for path in paths if path.is_file()}
        self._coming = [path for path in reversed(sizes) if sizes[path] <= LARGEST_FILE]
        self._begun: dict[tuple[Path, Wanted], Future[Prepared]] = {}
        enough = sum(map(sizes.__getitem__, self._coming)) >= FEWEST_BYTES
        self._pool = process_pool(PROCESSES) if enough else None

    def prepared(self, path: Path, wanted: Wanted) -> Prepared:
        """Work that was begun before the templates or settings changed is done again."""
        self._begun = {key: each for key, each in self._begun.items() if key[1] == wanted}
        with suppress(BrokenExecutor):  # a process was killed, and this one goes on alone
            while self._pool and self._coming and len(self._begun) <= 2 * PROCESSES:
                key = self._coming.pop(), wanted
                self._begun[key] = self._pool.submit(prepare, *key)
            if begun := self._begun.pop((path, wanted), None):
                return begun.result()
        return prepare(path, wanted)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=not self._begun, cancel_futures=True)
