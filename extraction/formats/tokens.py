"""Tokens for the formats that count in them, cut so that no label moves."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

from extraction.events import Sentence, Span
from extraction.formats.losses import trimmed
from extraction.formats.report import Lose
from extraction.words import word_spans

_CONTROL = re.compile(r"(?!\s)[\x00-\x1f\x7f-\x9f]")  # no word, but a label may hold one


class Tokens:
    """A sentence's words, cut again wherever a label starts or ends inside one.

    `events` are the sentence's, trimmed so that each span starts and ends with a token.
    """

    def __init__(self, sentence: Sentence, lose: Lose) -> None:
        edges = sorted({edge for e in sentence.events for span in e.spans() for edge in span})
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
