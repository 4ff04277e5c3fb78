"""Scripts whose mentions people have linked, and the measure of our links against theirs."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from extraction.characters.resolver import Resolver
from extraction.events import Span
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.reading import read_script

PRONOUNS = ("he", "she", "him", "her", "his")


class Case(NamedTuple):
    element: int
    span: Span
    character: str  # as marked


@dataclass
class MarkedFilm:
    path: Path
    paragraphs: list[Paragraph]
    mentions: list[Case]  # those in the action

    @classmethod
    def load(cls, path: Path) -> "MarkedFilm":
        paragraphs, text = read_script(path), path.read_bytes().decode("utf-8")
        places = dict(_places(text, paragraphs))
        mentions = []
        for line in path.with_suffix(".mentions.jsonl").read_text("utf-8").splitlines():
            row = json.loads(line)
            inside = [places[n] for n in range(row["start"], row["end"]) if n in places]
            if inside and inside[0][0] == inside[-1][0]:
                span = Span(inside[0][1], inside[-1][1] + 1)
                mentions.append(Case(inside[0][0], span, row["character"]))
        return cls(path, paragraphs, mentions)

    def marked(self, arguments: Iterable[tuple[int, Span]]) -> list[Case]:
        """The arguments whose last word lies in a mention, each with the shortest such one."""
        longest_first = sorted(self.mentions, key=lambda m: m.span.start - m.span.end)
        at = {(m.element, n): m.character for m in longest_first for n in range(*m.span)}
        return [
            Case(e, span, at[e, span.end - 1]) for e, span in arguments if (e, span.end - 1) in at
        ]

    def is_pronoun(self, case: Case) -> bool:
        return self.paragraphs[case.element].text[slice(*case.span)].lower() in PRONOUNS


def judge(resolver: Resolver, cases: list[Case]) -> list[bool]:
    """Pair our names one to one with the marked ones, commonest first. No link is wrong."""
    links = [resolver.link(case.element, case.span).characters for case in cases]
    pairs = [(link, case.character) for link, case in zip(links, cases, strict=True)]
    paired: dict[tuple[str, ...], str] = {}
    for (ours, theirs), _ in Counter(pairs).most_common():
        if len(ours) == 1 and ours not in paired and theirs not in paired.values():
            paired[ours] = theirs
    return [paired.get(ours) == theirs for ours, theirs in pairs]


def _places(text: str, paragraphs: list[Paragraph]) -> Iterator[tuple[int, tuple[int, int]]]:
    """For each offset in the file's action, the paragraph and the offset in that."""
    starts = [0, *(n + 1 for n, each in enumerate(text) if each == "\n"), len(text)]
    for index, paragraph in enumerate(paragraphs):
        if paragraph.kind is Kind.ACTION and paragraph.lines:
            first, last = paragraph.lines
            theirs = [n for n in range(starts[first - 1], starts[last]) if not text[n].isspace()]
            ours = [n for n, each in enumerate(paragraph.text) if not each.isspace()]
            a, b = "".join(text[n] for n in theirs), "".join(paragraph.text[n] for n in ours)
            matcher = SequenceMatcher(None, a, b, autojunk=False)
            for i, j, size in [(0, 0, len(a))] if a == b else matcher.get_matching_blocks():
                yield from ((theirs[i + n], (index, ours[j + n])) for n in range(size))
