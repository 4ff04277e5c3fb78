"""Split texts into windows that fit the encoder, and align words with subword tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from extraction.events import Span
from extraction.syntax.tree import Parser, Tree, chain
from extraction.words import word_spans

Indices = NDArray[np.int64]

SHAPES = 16


class Label(NamedTuple):
    """A span of a window's words, with the index of an event type or of a role in its type."""

    first: int
    last: int
    name: int


@dataclass(slots=True, eq=False)
class Window:
    """A whole text, or a stretch of a long one, as the encoder takes it."""

    source: int  # which of the texts
    text: str
    words: list[Span]
    own: range  # triggers that start outside these words are a neighbouring window's to find
    input_ids: list[int]
    first_tokens: Indices
    last_tokens: Indices
    shapes: Indices
    tree: Tree | None = None
    events: dict[Label, list[Label]] = field(default_factory=dict)  # trigger -> arguments
    # [types, 1 + k]: whether its labeller looked for each type, and for each of its roles.
    known: NDArray[np.bool_] | None = None
    attributes: dict[Label, dict[str, str]] = field(default_factory=dict)  # by trigger
    known_attributes: set[str] | None = None  # those that its labeller looked for, if not all

    def text_of(self, label: Label) -> str:
        return self.text[self.words[label.first].start : self.words[label.last].end]


class WindowSplitter:
    def __init__(self, vocabulary: Tokenizer, limit: int) -> None:
        vocabulary.no_padding()
        vocabulary.no_truncation()
        self.vocabulary = vocabulary
        probe = vocabulary.encode("a")
        ids, special = probe.ids, probe.special_tokens_mask
        self.opening = ids[: special.index(0)]
        self.closing = ids[len(ids) - special[::-1].index(0) :]
        self.room = limit - len(self.opening) - len(self.closing)

    def __call__(self, texts: Sequence[str]) -> list[Window]:
        """The windows of all the texts, in order. A text with nothing to read has none."""
        cut = self.vocabulary.encode_batch(list(texts), add_special_tokens=False)
        return [
            window
            for source, (text, own) in enumerate(zip(texts, cut, strict=True))
            for window in self._split(source, text, own.ids, own.offsets)
        ]

    def _split(
        self, source: int, text: str, tokens: list[int], offsets: list[tuple[int, int]]
    ) -> Iterator[Window]:
        words = word_spans(text)
        if not words or not tokens:
            return
        (starts, ends), (token_starts, token_ends) = np.array(words).T, np.array(offsets).T
        # A word that the tokenizer drops borrows the next piece; several words may share one.
        first = np.minimum(token_ends.searchsorted(starts, "right"), len(tokens) - 1)
        last = np.clip(token_starts.searchsorted(ends) - 1, first, first + self.room - 1)
        shapes = np.array([_case(text[start:end]) for start, end in words])
        shapes += 4 * (token_starts[first] < starts - 1) + 8 * (token_ends[last] > ends)
        for seen, own in _stretches(first, last, self.room):
            shift = len(self.opening) - first[seen.start]
            inner = tokens[first[seen.start] : last[seen.stop - 1] + 1]
            yield Window(
                source,
                text,
                words[seen],
                own,
                [*self.opening, *inner, *self.closing],
                first[seen] + shift,
                last[seen] + shift,
                shapes[seen],
            )


def add_trees(windows: Sequence[Window], parser: Parser | None) -> None:
    texts = [[window.text[start:end] for start, end in window.words] for window in windows]
    for window, tree in zip(
        windows, parser.parse(texts) if parser else map(chain, texts), strict=True
    ):
        window.tree = tree


def _stretches(first: Indices, last: Indices, room: int) -> Iterator[tuple[slice, range]]:
    """Overlapping runs of words, each with the range of words for which it has the most context."""
    start = done = 0
    while done < len(first):
        stop = min(int(last.searchsorted(first[start] + room)), start + room)
        stop = max(stop, start + 1)
        margin = (stop - start) // 4
        owned = stop if stop == len(first) else stop - margin
        if owned > done:
            yield slice(start, stop), range(done - start, owned - start)
            done = owned
        start = max(start + 1, min(done, owned - margin))


def _case(word: str) -> int:
    """The word's capitalisation, which scripts use for names and uncased encoders cannot see."""
    if word.islower():
        return 0
    if word.isupper() and len(word) > 1:
        return 1
    return 2 if word[0].isupper() else 3
