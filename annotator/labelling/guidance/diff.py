"""What changed between two Markdown texts, paragraph by paragraph and word by word."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple, TypedDict

import regex

MOST_WORDS = 2000  # in a passage that is compared word by word, which takes quadratic time
LEAST_ALIKE = 0.4  # below this share of common words, a passage reads better as replaced whole

_HEADING = regex.compile(r"#{1,6}\s+(.*)")
_STANDS_ALONE = regex.compile(r"#{1,6}\s|\|")
_ITEM = regex.compile(r"(?:[-*+]|\d+[.)])\s")
_MARKER = regex.compile(r"^(?:#{1,6}|[-*+])\s")
_WORD = regex.compile(r" ?(?:\p{Han}|[^\W\p{Han}]+|\S)|\n")

Kind = Literal["same", "added", "removed"]


class DiffPieceJson(TypedDict):
    kind: Kind
    text: str


class PassageJson(TypedDict):
    heading: str  # of the section that it lies in
    pieces: list[DiffPieceJson]


class _Block(NamedTuple):
    heading: str
    text: str


def changed_passages(before: str, after: str) -> list[PassageJson]:
    """The paragraphs, list items and table rows that differ. Spacing and wrapping do not count."""
    old, new = _blocks(before), _blocks(after)
    matcher = SequenceMatcher(None, [b.text for b in old], [b.text for b in new])
    passages: list[PassageJson] = []
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag == "equal":
            continue
        gone, come = old[i:j], new[k:m]
        pairs = [(gone, come)]
        if len(gone) == len(come):
            pairs = [([one], [other]) for one, other in zip(gone, come, strict=True)]
        for one, other in pairs:
            texts = ("\n".join(block.text for block in side) for side in (one, other))
            pieces = [DiffPieceJson(kind=kind, text=text) for kind, text in _pieces(*texts) if text]
            if pieces:  # a table's rule has no words
                passages.append({"heading": (other or one)[0].heading, "pieces": pieces})
    return passages


def _blocks(markdown: str) -> list[_Block]:
    blocks: list[tuple[str, list[str]]] = []
    heading, goes_on = "", False
    for line in (" ".join(line.split()) for line in markdown.splitlines()):
        alone = bool(_STANDS_ALONE.match(line))
        if found := _HEADING.match(line):
            heading = found[1]
        if line and goes_on and not alone and not _ITEM.match(line):
            blocks[-1][1].append(line)
        elif line:
            blocks.append((heading, [line]))
        goes_on = bool(line) and not alone
    return [_Block(heading, _plain(" ".join(lines))) for heading, lines in blocks]


def _plain(block: str) -> str:
    """Without the signs that make it a heading, a bullet or a table's row."""
    if block.startswith("|"):
        return " · ".join(cell.strip() for cell in block.split("|") if cell.strip(" -:"))
    return _MARKER.sub("", block)


def _pieces(before: str, after: str) -> Iterator[tuple[Kind, str]]:
    old, new = _WORD.findall(before), _WORD.findall(after)
    if max(len(old), len(new)) <= MOST_WORDS:
        matcher = SequenceMatcher(None, old, new)
        if matcher.ratio() >= LEAST_ALIKE:
            for tag, i, j, k, m in matcher.get_opcodes():
                if tag != "equal":
                    yield "removed", "".join(old[i:j])
                yield "same" if tag == "equal" else "added", "".join(new[k:m])
            return
    yield "removed", before
    yield "same", "\n" if before and after else ""
    yield "added", after
