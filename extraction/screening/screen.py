"""Find where templates match a sentence."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from extraction.events import Json
from extraction.schema import MOVIE
from extraction.screening import inflection
from extraction.screening.automaton import Automaton, Forms
from extraction.screening.cache import BoundedCache
from extraction.screening.files import parse_templates
from extraction.screening.pattern import Template, parse

__all__ = ["Match", "Screen", "Template", "movie_templates", "word_forms"]


class Match(NamedTuple):
    type: str
    start: int
    end: int
    template: Template

    def to_json(self) -> Json:
        return {"type": self.type, "start": self.start, "end": self.end}


class Screen:
    """Templates compiled once, to be matched in time linear in the length of the text."""

    def __init__(self, templates: Iterable[Template], forms: Forms = inflection.forms) -> None:
        self.templates = tuple(templates)
        self.known: dict[str, list[Match]] = {}  # by text, what an equal screen has found
        self._automaton = Automaton(forms)
        patterns = [parse(template.pattern) for template in self.templates]
        self._wanted = [self._automaton.add(pattern.wanted) for pattern in patterns]
        self._exceptions = [self._automaton.add(pattern.exceptions) for pattern in patterns]
        self._first = sum(part.first for part in self._wanted)
        self._last = sum(part.last for part in self._wanted)
        self._owners = BoundedCache(self._templates_ending)

    def matches(self, text: str, *, exceptions: bool = True) -> list[Match]:
        """Each template's longest matches that do not overlap, in the order of the text."""
        if exceptions and text in self.known:
            return self.known[text]
        passed = self._automaton.read(text)
        found = self._automaton.run(passed, self._first, self._last)
        if not found:
            return []
        candidates = defaultdict(list)
        for first, last, tests in found:
            for index in self._owners[tests]:
                candidates[index].append((first, -last))
        kept = []
        for index, own in candidates.items():
            barred, reached = self._excepted(index, passed) if exceptions else set(), -1
            for first, minus_last in sorted(own):
                if first > reached and barred.isdisjoint(range(first, 1 - minus_last)):
                    reached = -minus_last
                    kept.append((first, reached, index))
        return self._located(sorted(kept), text) if kept else []

    def _excepted(self, index: int, passed: list[int]) -> set[int]:
        first, last, _ = self._exceptions[index]
        found = self._automaton.run(passed, first, last) if first else ()
        return {word for start, end, _ in found for word in range(start, end + 1)}

    def _located(self, kept: list[tuple[int, int, int]], text: str) -> list[Match]:
        words = self._automaton.locate(text, [place for own in kept for place in own[:2]])
        matches = []
        for first, last, index in kept:
            template = self.templates[index]
            matches.append(Match(template.type, words[first][0], words[last][1], template))
        return matches

    def _templates_ending(self, tests: int) -> list[int]:
        return [index for index, part in enumerate(self._wanted) if part.last & tests]


def word_forms(templates: Iterable[Template]) -> dict[str, list[str]]:
    """The forms that these templates need, so that they can be run without the full table."""
    found: dict[str, list[str]] = {}
    Screen(templates, lambda word: found.setdefault(word, sorted(inflection.forms(word))))
    return found


def movie_templates(language: str = "*") -> list[Template]:
    """The shipped templates, by default of every language: none matches text in another."""
    return _shipped(f"templates.{language}.txt")


def retired_templates(language: str) -> list[Template]:
    """What earlier versions shipped and has since been reworded. Older projects still hold them."""
    return _shipped(f"retired.{language}.txt")


def _shipped(name: str) -> list[Template]:
    paths = sorted(MOVIE.glob(name))
    return [template for path in paths for template in parse_templates(path.read_text("utf-8"))]
