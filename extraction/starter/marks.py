"""Read sentences whose labels are marked inline, a form that is quick to write and to review.

    [Mia|Attacker] [shoots|=Fire] [Rex|Victim].
    [She|1Attacker,2Traveler] [fires|1=Fire] and [bolts|2=Travel] for the [stairs|2Destination].

A label that starts with `=` makes the words a trigger, and any other is a role. Where a sentence
has several events, a number says which one a label belongs to.
"""

import re
from collections import defaultdict
from functools import cache
from hashlib import sha256
from pathlib import Path

from extraction.errors import InputError
from extraction.events import Argument, Event, Sentence, Span

SHORT_NAMES = {"Fire": "Exchange of Fire"}
_MARK = re.compile(r"\[([^\[\]|]+)\|([^\[\]|]+)\]")
_LABEL = re.compile(r"(\d*)(=?)([A-Za-z]+)")


@cache
def read_marked(folder: Path) -> tuple[Sentence, ...]:
    """The sentences of a folder's `.txt` files, which have one to a line."""
    return tuple(
        Sentence(f"{path.stem}-{number}", path.stem, *parse_marked(line))
        for path in _files(folder)
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        if line.strip()
    )


@cache
def digest(folder: Path) -> str:
    return sha256(b"\0".join(path.read_bytes() for path in _files(folder))).hexdigest()


def _files(folder: Path) -> list[Path]:
    if files := sorted(folder.glob("*.txt")):
        return files
    raise InputError(f"{folder} has no .txt files of marked sentences.")


def parse_marked(line: str) -> tuple[str, tuple[Event, ...]]:
    """Return the line's plain text and its events."""
    triggers: dict[str, tuple[str, Span]] = {}
    arguments: dict[str, list[Argument]] = defaultdict(list)
    removed = 0
    for mark in _MARK.finditer(line):
        words, labels = mark.groups()
        span = Span(mark.start() - removed, mark.start() - removed + len(words))
        removed += len(mark[0]) - len(words)
        for label in labels.split(","):
            if not (parts := _LABEL.fullmatch(label)):
                raise InputError(f"{label!r} is not a label: {line}")
            number, is_trigger, name = parts.groups()
            if not is_trigger:
                arguments[number].append(Argument(name, span))
            elif number in triggers:
                raise InputError(f"Two triggers have the same number: {line}")
            else:
                triggers[number] = SHORT_NAMES.get(name, name), span
    text = _MARK.sub(r"\1", line)
    if arguments.keys() - triggers.keys():
        raise InputError(f"An argument has no trigger: {line}")
    if set(text) & set("[|]"):
        raise InputError(f"A mark is not closed: {line}")
    return text, tuple(Event(*triggers[n], tuple(arguments[n])) for n in triggers)
