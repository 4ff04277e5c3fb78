"""A dependency tree with named entities, and the interface of a parser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from extraction.progress import Progress

Words = Sequence[str]


@dataclass(frozen=True, slots=True)
class Tree:
    heads: Sequence[int]  # each word's parent; the root is its own
    relations: Sequence[str]
    entities: Sequence[Sequence[int]]  # the first and last word of each named entity

    @classmethod
    def joined(
        cls, heads: Sequence[int], relations: Sequence[str], entities: Sequence[Sequence[int]]
    ) -> "Tree":
        """One tree from a parse with several roots: the later ones hang from the first."""
        root = next(word for word, head in enumerate(heads) if word == head)
        return cls(
            [root if w == head else head for w, head in enumerate(heads)], relations, entities
        )


@dataclass(frozen=True)
class Parser:
    name: str
    version: str  # differs whenever the trees might
    parse: Callable[[Sequence[Words]], list[Tree]]


@dataclass(frozen=True)
class Request:
    """What a parser is loaded for."""

    language: str
    folder: Path | None  # that holds its model
    entities: bool  # whether trees need their named entities, which take a further model
    download: bool  # whether a missing model may be downloaded now
    progress: Progress


def chain(words: Words) -> Tree:
    """A tree made without a parser: each word's head is the one before, and capitals mark names."""
    runs = groupby(range(len(words)), key=lambda index: words[index][0].isupper())
    names = [list(run) for capital, run in runs if capital]
    return Tree(
        [max(index - 1, 0) for index in range(len(words))],
        ["next"] * len(words),
        [[name[0], name[-1]] for name in names],
    )
