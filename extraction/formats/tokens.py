"""Tokens for the formats that count in them, cut so that no label moves."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from extraction.events import Sentence, Span
from extraction.formats.report import Lose
from extraction.words import word_spans


class Tokens:
    """A sentence's words, cut again wherever a label starts or ends inside one."""

    def __init__(self, sentence: Sentence, lose: Lose) -> None:
        self.lose = lose
        edges = sorted(
            {
                edge
                for event in sentence.events
                for span in (event.trigger, *(argument.span for argument in event.arguments))
                for edge in span
            }
        )
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.words: list[str] = []
        for word in word_spans(sentence.text):
            inside = edges[bisect_right(edges, word.start) : bisect_left(edges, word.end)]
            for start, end in pairwise((word.start, *inside, word.end)):
                self.starts.append(start)
                self.ends.append(end)
                self.words.append(sentence.text[start:end])

    def of(self, span: Span) -> Span:
        """The tokens of a label, end exclusive."""
        first, after = bisect_left(self.starts, span.start), bisect_right(self.ends, span.end)
        if (self.starts[first], self.ends[after - 1]) != span:
            self.lose("label trimmed of the white space at its edge")
        return Span(first, after)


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
