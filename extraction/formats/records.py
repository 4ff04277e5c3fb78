"""Stream the objects of a JSON file, be it one a line, an array or pretty-printed."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeVar

from extraction.errors import InputError
from extraction.events import Json

MAX_RECORD = 16 * 2**20  # characters
_CHUNK = 2**16
_GAP = re.compile(r"(?:[\s,\[\]\ufeff\x1a]+|```[a-z]*)+")  # language models fence their JSON
_BREAK = re.compile("[\x85\u2028\u2029]")
_DECODER = json.JSONDecoder()
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_KINDS: dict[type, str] = {str: "text", int: "a whole number", list: "a list", dict: "an object"}

T = TypeVar("T")


@contextmanager
def open_json(path: Path) -> Iterator[TextIO]:
    """Open a file in any encoding that JSON allows."""
    try:
        with path.open("rb") as head:
            encoding = json.detect_encoding(head.read(4))
        with path.open(encoding=encoding) as file:
            yield file
    except UnicodeError:
        raise InputError(f"{path.name} is not Unicode text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def read_records(path: Path) -> Iterator[tuple[int, Json | InputError]]:
    """Each object, or why it is unreadable, with the line on which it starts."""
    with open_json(path) as file:
        scanner = _Scanner(file)
        while scanner.skip_gap():
            line = scanner.line
            try:
                record = scanner.take()
            except json.JSONDecodeError as error:
                yield scanner.explain(error)
                if not scanner.resume():
                    return
            except (RecursionError, ValueError) as error:
                cause = "is nested too deeply" if isinstance(error, RecursionError) else error
                yield line, InputError(f"This record cannot be read: {cause}.")
                return
            else:
                wrong = not isinstance(record, dict)
                yield line, InputError("Each record must be a JSON object.") if wrong else record
        if scanner.open_arrays > 0:
            yield scanner.line, InputError("The file ends inside its list: it was cut short.")


class _Scanner:
    def __init__(self, file: TextIO) -> None:
        self.file, self.text, self.at, self.line = file, "", 0, 1
        self.open_arrays = 0

    def skip_gap(self) -> bool:
        """Move to the next record, if there is one."""
        while True:
            if gap := _GAP.match(self.text, self.at):
                self.open_arrays += gap[0].count("[") - gap[0].count("]")
                self._move(gap.end())
            if self.at < len(self.text):
                return True
            if not self._fill():
                return False

    def take(self) -> Json:
        while True:
            try:
                found: tuple[Json, int] = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                # No JSON token spans lines, so an error before a line end is not a short read.
                if self.text.find("\n", error.pos) >= 0 or not self._fill():
                    raise
            else:
                self._move(found[1])
                return found[0]

    def explain(self, error: json.JSONDecodeError) -> tuple[int, InputError]:
        line = self.line
        if self._is_pretty():
            line += self.text.count("\n", self.at, error.pos)
        return line, InputError(f"This is not JSON ({error.msg.removesuffix(' at')}).")

    def resume(self) -> bool:
        """Go on at the next line. A pretty-printed file has no such safe place."""
        end = self.text.find("\n", self.at)
        if end < 0 or self._is_pretty():
            return False
        self._move(end)
        return True

    def _is_pretty(self) -> bool:
        return self.text.startswith("{\n", self.at)

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def _fill(self) -> bool:
        held = len(self.text) - self.at
        if held > MAX_RECORD:
            raise ValueError(f"it has more than {MAX_RECORD:,} characters")
        if more := self.file.read(max(_CHUNK, held)):
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)


def need(record: Json, key: str, kind: type[T]) -> T:
    value = record.get(key)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"'{key}' is missing or is not {_KINDS[kind]}.")
    return value


def objects(record: Json, key: str) -> list[Json]:
    """The list of objects under a key, which may be absent."""
    return _list_of(record, key, dict, "objects")


def strings(record: Json, key: str) -> list[str]:
    return _list_of(record, key, str, "texts")


def _list_of(record: Json, key: str, kind: type[T], what: str) -> list[T]:
    value = [] if record.get(key) is None else record[key]
    if not isinstance(value, list) or not all(isinstance(item, kind) for item in value):
        raise InputError(f"'{key}' must be a list of {what}.")
    return value


def json_line(record: Json) -> str:
    """One line even for readers that, like `str.splitlines`, also break at U+0085 or U+2028."""
    line = _ENCODER.encode(record) + "\n"
    return line if line.isascii() else _BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(lines)
