"""Run many patterns over a sentence at once, with no backtracking (Glushkov's construction).

Each word test in each pattern is one bit. A state is the set of tests that the latest word passed,
held as an integer, so a step costs one lookup and one `&` however many patterns there are.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from extraction.errors import InputError
from extraction.screening.cache import BoundedCache
from extraction.screening.pattern import Choice, Phrase, Word, fold
from extraction.words import word_spans

MAX_WORDS = 20_000

Forms = Callable[[str], Iterable[str]]  # the spellings that a word of a pattern matches

_PRONOUNS = frozenset(
    "i me you he him she her we us they them someone somebody everyone everybody".split()  # noqa: SIM905
)
# Capitalised at the start of a sentence, but never a name.
_NOT_NAMES = frozenset(
    "a an the it its his their our this that these those there then and but as".split()  # noqa: SIM905
)
_ASCII = re.compile(r"\w+|[!-~]")
# A gap stays inside its clause.
_STOPS = frozenset(",;:.!?。—–") | {"..."}


class Fragment(NamedTuple):
    """Part of a pattern, as bit sets of the word tests that can start and end it."""

    first: int
    last: int
    optional: bool


class Automaton:
    """Add every pattern before the first run."""

    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._chunks = BoundedCache(self._read_chunk)
        self._spans = BoundedCache(_chunk_spans)
        self._words = BoundedCache(self._passed)
        self._next = BoundedCache(self._successors)
        self._follow: list[int] = []
        self._spellings: dict[str, int] = defaultdict(int)
        self._prefixes: dict[str, int] = defaultdict(int)
        self._classes = {"any": 0, "someone": 0}

    def add(self, node: Word | Choice) -> Fragment:
        if isinstance(node, Word):
            bit = self._add_word(node)
            return Fragment(bit, bit, False)
        first, last, optional = 0, 0, False
        for part in map(self._add_phrase, node.phrases):
            first, last, optional = first | part.first, last | part.last, optional or part.optional
        return Fragment(first, last, optional)

    def read(self, text: str) -> list[int]:
        """The tests that each word passes. No word holds a space, so chunks can be cached."""
        passed: list[int] = []
        chunks = self._chunks
        for chunk in text.split():
            passed += chunks[chunk]
        return passed

    def locate(self, text: str, wanted: Iterable[int]) -> dict[int, tuple[int, int]]:
        """The offsets of the words at these places of `read`."""
        offsets, chunks = {}, iter(text.split())
        spans: list[tuple[int, int]] = []
        before = start = end = 0  # the words before the present chunk, and its offsets
        for place in sorted(wanted):
            while place >= before + len(spans):
                before += len(spans)
                chunk = next(chunks)
                spans, start = self._spans[chunk], text.index(chunk, end)
                end = start + len(chunk)
            span = spans[place - before]
            offsets[place] = (start + span[0], start + span[1])
        return offsets

    def run(self, passed: Sequence[int], first: int, last: int) -> list[tuple[int, int, int]]:
        """Each match as its first word, its last word and the final tests that it passed."""
        found = []
        successors, count = self._next, len(passed)
        for start, tests in enumerate(passed):
            if not (state := tests & first):
                continue
            end = start
            while state:
                if state & last:
                    found.append((start, end, state & last))
                end += 1
                state = successors[state] & passed[end] if end < count else 0
        return found

    def _add_phrase(self, phrase: Phrase) -> Fragment:
        first, last, optional = 0, 0, True
        for part in map(self.add, phrase):
            for position in _positions(last):
                self._follow[position] |= part.first
            first |= part.first if optional else 0
            last = part.last | (last if part.optional else 0)
            optional = optional and part.optional
        return Fragment(first, last, optional)

    def _add_word(self, word: Word) -> int:
        if len(self._follow) >= MAX_WORDS:
            raise InputError(f"The templates may hold at most {MAX_WORDS:,} words in all.")
        bit = 1 << len(self._follow)
        self._follow.append(0)
        if word.kind in self._classes:
            self._classes[word.kind] |= bit
        elif word.kind == "prefix":
            self._prefixes[word.text] |= bit
        else:
            for spelling in self._forms(word.text) if word.kind == "inflected" else (word.text,):
                self._spellings[spelling] |= bit
        return bit

    def _read_chunk(self, chunk: str) -> list[int]:
        return [self._words[chunk[start:end]] for start, end in self._spans[chunk]]

    def _passed(self, word: str) -> int:
        folded = word.lower() if word.isascii() else fold(word)
        tests = self._spellings.get(folded, 0)
        if folded not in _STOPS:
            tests |= self._classes["any"]
        if folded in _PRONOUNS or (word[0].isupper() and folded not in _NOT_NAMES):
            tests |= self._classes["someone"]
        for prefix, bits in self._prefixes.items():
            if folded.startswith(prefix):
                tests |= bits
        return tests

    def _successors(self, state: int) -> int:
        tests = 0
        for position in _positions(state):
            tests |= self._follow[position]
        return tests


def _chunk_spans(chunk: str) -> list[tuple[int, int]]:
    """`word_spans`, which is several times as slow, is needed only beyond ASCII."""
    if not chunk.isascii():
        return [*word_spans(chunk)]
    return [(0, len(chunk))] if chunk.isalnum() else [m.span() for m in _ASCII.finditer(chunk)]


def _positions(bits: int) -> Iterator[int]:
    while bits:
        position = bits.bit_length() - 1
        yield position
        bits ^= 1 << position
