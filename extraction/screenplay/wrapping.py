"""Join the lines of a wrapped paragraph."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from extraction.screenplay.conventions import ends_sentence

_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)-$")


def is_wrapped(lines: Iterable[str]) -> bool:
    """Whether paragraphs run over several lines. If not, long lines end where sentences do."""
    long = [
        line
        for line in lines
        if len(line) > 70 or (len(line) > 25 and not line.isascii() and _WIDE.search(line))
    ]
    return len(long) < 2 or sum(map(ends_sentence, long)) < 0.7 * len(long) or _is_narrow(long)


def _is_narrow(lines: list[str]) -> bool:
    return all(len(line) < 90 and not _WIDE.search(line) for line in lines)


class LineJoiner:
    """Joins lines, using a script's own words to tell "arch-/er" from "dark-/haired"."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._text = "\n".join(lines)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(_WORD.findall(" ".join(set(self._text.lower().split()))))

    def join(self, lines: list[str]) -> str:
        if len(lines) == 1:
            return lines[0]
        pieces = [self._ending(line, after) for line, after in pairwise(lines)]
        return "".join([*pieces, lines[-1]])

    def _ending(self, line: str, after: str) -> str:
        if line[-1] != "-" and line[-1].isascii():
            return line + " "
        head = _BROKEN.search(line[-40:]) if line.endswith("-") else None
        if head and (tail := _WORD.match(after)):
            whole, hyphenated = (head[1] + tail[0]).lower(), f"{head[1]}-{tail[0]}".lower()
            return line[:-1] if whole in self._words and hyphenated not in self._words else line
        return line if _WIDE.match(line[-1]) and _WIDE.match(after) else line + " "
