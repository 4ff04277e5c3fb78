"""Read the objects of a JSON file (JSON Lines, an array or pretty-printed), and write lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO, TypeVar

from extraction.errors import InputError
from extraction.events import Json

MAX_RECORD = 16 * 2**20  # characters
MAX_DOCUMENT = 2**30  # bytes of a file that is not JSON Lines, since it is held in memory
# Joined files repeat a byte-order mark, DOS ends a file with ^Z, and language models fence JSON.
_NOT_JSON = re.compile(r"\A\ufeff*(?:```[a-z]*|\x1a)?")
_TOO_DEEP = "This record is nested too deeply."
_BREAK = re.compile("[\x85\u2028\u2029]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_KINDS: dict[type, str] = {str: "text", int: "a whole number", list: "a list", dict: "an object"}

T = TypeVar("T")
Record = tuple[int, Json | InputError]


def read_records(path: Path) -> Iterator[Record]:
    """Each object, or why it is unreadable, with the line on which it starts."""
    try:
        with path.open("rb") as head:
            encoding = json.detect_encoding(head.read(4))
        with path.open(encoding=encoding) as file:
            is_lines = _is_json_lines(file)
            file.seek(0)
            yield from _line_records(file) if is_lines else _document_records(file, path.name)
    except UnicodeError:
        raise InputError(f"{path.name} is not Unicode text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def read_limited(path: Path) -> bytes:
    """A file that holds one document, and so is read whole."""
    try:
        if path.stat().st_size > MAX_RECORD:
            raise InputError(f"{path.name} is larger than the limit of {MAX_RECORD:,} bytes.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def _lines(file: TextIO) -> Iterator[str]:
    """A line that is too long for a record comes in parts."""
    while line := file.readline(MAX_RECORD + 1):
        yield _NOT_JSON.sub("", line)


def _is_json_lines(file: TextIO) -> bool:
    """Either of the first two lines shows it, so that one broken line is only one problem."""
    first, second = islice(chain(filter(str.strip, _lines(file)), ["", ""]), 2)
    if first.lstrip().startswith("["):
        return False
    return not first or any(isinstance(_record(line), dict) for line in (first, second))


def _line_records(file: TextIO) -> Iterator[Record]:
    for number, line in enumerate(_lines(file), 1):
        if line.strip():
            yield number, _record(line)
        if len(line) > MAX_RECORD:
            return


def _document_records(file: TextIO, name: str) -> Iterator[Record]:
    """msgspec finds where each record starts and ends, without building them all at once."""
    import msgspec  # a bare GPU image lacks it, and reads only JSON Lines

    data = bytearray()
    for part in _lines(file):
        data += part.encode()
        if len(data) > MAX_DOCUMENT:
            limit = f"the limit of {MAX_DOCUMENT:,} bytes"
            raise InputError(f"{name} is larger than {limit}. Save it as JSON Lines.")
    try:
        if re.match(rb"\s*\[", data):
            records = msgspec.json.decode(data, type=list[msgspec.Raw])
        else:
            records = msgspec.json.Decoder(msgspec.Raw).decode_lines(data)
    except RecursionError:
        yield 1, InputError(_TOO_DEEP)
    except msgspec.DecodeError as error:
        if found := re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", str(error)):
            yield (
                data.count(b"\n", 0, int(found[2])) + 1,
                InputError(f"This is not JSON ({found[1]})."),
            )
        else:
            yield (
                data.count(b"\n") + 1,
                InputError("The file ends inside its JSON: it was cut short."),
            )
    else:
        line, end = 1, 0
        for record in map(bytes, records):
            start = data.index(record, end)
            line += data.count(b"\n", end, start)
            yield line, _record(record.decode())
            line, end = line + record.count(b"\n"), start + len(record)


def _record(text: str) -> Json | InputError:
    if len(text) > MAX_RECORD:
        return InputError(f"This record has more than {MAX_RECORD:,} characters, the limit.")
    try:
        record = json.loads(text.strip().removesuffix(","))
    except json.JSONDecodeError as error:
        return InputError(f"This is not JSON ({error.msg.removesuffix(' at')}).")
    except RecursionError:
        return InputError(_TOO_DEEP)
    except ValueError as error:
        return InputError(f"This record cannot be read: {error}.")
    return record if isinstance(record, dict) else InputError("Each record must be a JSON object.")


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
