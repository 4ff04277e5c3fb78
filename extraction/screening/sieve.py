"""Rule out, far faster than matching, most of the texts that a few templates cannot match."""

import re
from collections.abc import Iterable, Sequence

from extraction.screening.inflection import forms
from extraction.screening.pattern import Choice, Phrase, Template, Word, parse

_MOST_STEMS = 500  # with more, few texts are ruled out
_ANYTHING = frozenset({""})


class Sieve:
    """It looks for the letters of one word that each alternative of a pattern needs."""

    def __init__(self, templates: Iterable[Template]) -> None:
        stems: list[str] = []
        for stem in sorted({s for t in templates for s in _stems(parse(t.pattern).wanted)}):
            if not (stems and stem.startswith(stems[-1])):
                stems.append(stem)
        self._stems = stems if len(stems) <= _MOST_STEMS else [""]

    def passes(self, texts: Sequence[str]) -> list[bool]:
        if self._stems in ([], [""]):
            return [bool(self._stems)] * len(texts)
        import pyarrow as pa
        from pyarrow.compute import match_substring_regex

        # Any other letter may fold into one of a stem's.
        wanted = [r"[^\x00-\x7f]", *(re.escape(stem) for stem in self._stems if stem.isascii())]
        found = match_substring_regex(pa.array(texts, pa.string()), f"(?i){'|'.join(wanted)}")
        return list(found.to_pylist())


def _stems(node: Word | Choice) -> frozenset[str]:
    """Every match holds one of these."""
    if isinstance(node, Choice):
        return frozenset().union(*map(_rarest, node.phrases))
    return frozenset(forms(node.text) if node.kind == "inflected" else {node.text})


def _rarest(phrase: Phrase) -> frozenset[str]:
    """Long words are rare ones."""
    return min(map(_stems, phrase), key=lambda s: sum(3 ** -len(w) for w in s), default=_ANYTHING)
