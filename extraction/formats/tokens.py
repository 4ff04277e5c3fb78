"""Tokens for the formats that count in them, cut so that no label moves."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from extraction.errors import InputError
from extraction.events import Sentence, Span
from extraction.formats.entries import check_marked
from extraction.formats.losses import trimmed
from extraction.formats.report import Lose
from extraction.words import word_spans

_CONTROL = re.compile(r"(?!\s)[\x00-\x1f\x7f-\x9f]")  # no word, but a label may hold one


class Tokens:
    """A sentence's words, cut again wherever a label starts or ends inside one.

    `events` are the sentence's, trimmed so that each span starts and ends with a token.
    """

    def __init__(self, sentence: Sentence, lose: Lose, cuts: Iterable[int] = ()) -> None:
        edges = sorted({*cuts, *(at for e in sentence.events for span in e.spans() for at in span)})
        controls = (Span(*found.span()) for found in _CONTROL.finditer(sentence.text))
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.words: list[str] = []
        for word in sorted([*word_spans(sentence.text), *controls]):
            inside = edges[bisect_right(edges, word.start) : bisect_left(edges, word.end)]
            for start, end in pairwise((word.start, *inside, word.end)):
                self.starts.append(start)
                self.ends.append(end)
                self.words.append(sentence.text[start:end])
        self.events = trimmed(sentence.events, self._trim, lose)

    def of(self, span: Span) -> Span:
        """The tokens of a label, end exclusive."""
        return Span(bisect_left(self.starts, span.start), bisect_right(self.ends, span.end))

    def _trim(self, span: Span) -> Span:
        first, after = self.of(span)
        return Span(self.starts[first], self.ends[after - 1])


class TokenText:
    """A text made from a file's tokenised sentences, each with its own text if it has one."""

    def __init__(self, sentences: Iterable[tuple[object, object]], lose: Lose) -> None:
        self.spans: list[Span] = []
        self.sentences: list[Span] = []
        self.firsts = [0]  # each sentence's first token, and then the number of tokens
        self.marked, texts, at = 0, [], 0
        for words, given in sentences:
            if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
                raise InputError("Each sentence's tokens must be a list of texts.")
            text = given if isinstance(given, str) else " ".join(words)
            if (spans := align(words, text)) is None:
                lose("text rebuilt from its tokens, because the two differ")
                spans = align(words, text := " ".join(words)) or []
            self.spans += (Span(at + start, at + end) for start, end in spans)
            self.sentences += [Span(at, at + len(text))] if text.strip() else []
            self.firsts.append(len(self.spans))
            texts.append(text)
            at += len(text) + 1
        self.text = " ".join(texts)

    def span(
        self, first: int, after: int, said: object = None, sentence: int | None = None
    ) -> Span:
        """Tokens count from the start of `sentence`, if one is named. `said` is their text."""
        if sentence is not None and not 0 <= sentence < len(self.firsts) - 1:
            raise InputError(f"There is no sentence {sentence}.")
        low, high = (
            (0, len(self.spans)) if sentence is None else self.firsts[sentence : sentence + 2]
        )
        if not 0 <= first < after <= high - low:
            raise InputError(f"The tokens {first}-{after} are not a span of {high - low} tokens.")
        span = Span(self.spans[low + first].start, self.spans[low + after - 1].end)
        self.marked += span.end - span.start
        check_marked(self.marked, "The record's")
        cut = self.text[span.start : span.end]
        if isinstance(said, str) and _letters(said) != _letters(cut):
            raise InputError(f"The tokens {first}-{after} are {cut!r}, but the text is {said!r}.")
        return span


def _letters(text: str) -> str:
    """Tokenisers respell quotes and spaces, so a mention is checked by its letters alone."""
    return "".join(filter(str.isalnum, text)).casefold()


def align(words: list[str], text: str) -> list[Span] | None:
    """Where each token lies in the text, or None if the tokens are not a cut of it."""
    spans, at = [], 0
    for word in words:
        while not text.startswith(word, at):
            if not text[at : at + 1].isspace():
                return None
            at += 1
        spans.append(Span(at, at := at + len(word)))
    return None if text[at:].strip() else spans
