"""Find the cues: the names that say who speaks."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from extraction.screenplay.conventions import ends_sentence, is_capitals, speaker
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind

_SET_IN = 4  # columns by which a cue stands to the right of its speech
_MARKED = re.compile(r"\b(?:V\.? ?O|O\.? ?[SC]|CONT(?:['’]?D|INUED|INUING)?)\b\.?\)", re.I)
_TITLED = re.compile(r"^(?:MRS?|MS|DR|[A-Z]{1,4}T|COL|GEN|REV)\.|#? ?\d$", re.I)
_ADDRESSES = re.compile(r"\?|\b(?:I|[Yy]our?|[Mm][ey])\b")
_STRAY = "•·€¢.'\" "  # what scanning leaves before a name, and the quote of an alias
_SPEECH_WIDTH = 45
_LONGEST_CUE = 90
_REGULAR = 10  # speeches


class CueCandidate(NamedTuple):
    """A line that reads as a name, between its neighbours."""

    name: str
    before: Line | None
    line: Line
    after: Line

    @property
    def set_in(self) -> bool:
        margin = self.after.indent
        if self.after.text.startswith("("):
            margin = min(margin, self.before.indent if self.before else 0)
        return self.line.indent >= margin + _SET_IN

    @property
    def marked(self) -> bool:
        return self.after.text.startswith("(") or bool(_MARKED.search(self.line.text))

    @property
    def stands_alone(self) -> bool:
        """Whether it is neither the end of one sentence nor the start of another."""
        before = self.before
        begins = self.line.apart or not before or before.kind or ends_sentence(before.text)
        return bool(begins) and not self.name.endswith(".") and not self.after.text[0].islower()


class CueStyle:
    """How a script lays out its cues, and the names of its speakers."""

    def __init__(self, candidates: list[CueCandidate]) -> None:
        capitals = [c for c in candidates if is_capitals(c.name)]
        repeats = Counter(c.name for c in capitals)
        set_in = [c for c in candidates if c.set_in]
        plain = [c for c in capitals if not c.after.gap or repeats[c.name] > 2]
        self.regulars = Counter(c.name for c in capitals if not c.after.gap)
        self.flush = 2 * len(set_in) < len(plain)
        usual = plain if self.flush else set_in
        self.spaced = 2 * sum(bool(c.after.gap) for c in usual) > len(usual)
        self.cast = Counter(c.name.upper() for c in usual if self.spaced or not c.after.gap)

    def is_cue(self, candidate: CueCandidate) -> bool:
        name, _, line, after = candidate
        known = self.cast[name.upper()] > 1
        narrow = len(after.text) <= _SPEECH_WIDTH
        if candidate.set_in:
            if known or (candidate.marked and is_capitals(name)):
                return True
            if after.gap:
                return self.spaced and is_capitals(name) and not name.endswith(".")
            # "A BACKPACK / hits him" is one sentence of action, however it is laid out.
            return (is_capitals(name) or line.apart) and (narrow or not after.text[0].islower())
        if not is_capitals(name):
            return False
        if after.gap:
            return (known or self.flush) and (
                candidate.marked or (known and self.spaced and self.flush)
            )
        if _MARKED.search(line.text) or (candidate.marked and (known or line.apart)):
            return True
        if self.flush:
            return known or candidate.stands_alone
        # Scrapers that centre the cues miss the long ones, and those with a dot or a digit.
        if narrow and self.regulars[name] > _REGULAR and not after.text[0].islower():
            return bool(_TITLED.search(name)) or candidate.stands_alone
        speaks = candidate.marked or _TITLED.search(name) or _ADDRESSES.search(after.text)
        return candidate.stands_alone and (
            known or (narrow and bool(speaks or self.regulars[name] > 2))
        )


def mark_cues(story: list[Line]) -> None:
    """Mark the cues that stand on a line of their own."""
    candidates = [
        CueCandidate(name, before, line, after)
        for before, line, after in zip([None, *story], story, story[1:], strict=False)
        if line.kind is None and after.kind is None and len(line.text) <= _LONGEST_CUE
        if (name := cue_name(line.text))
    ]
    style = CueStyle(candidates)
    expects_cues = is_script(story, style.cast) or not style.flush
    for candidate in candidates:
        under_a_cue = candidate.before and candidate.before.kind is Kind.CUE
        if (expects_cues or candidate.marked) and not under_a_cue and style.is_cue(candidate):
            candidate.line.kind = Kind.CUE


def is_script(lines: list[Line], cast: Counter[str]) -> bool:
    """Whether this is a script and not prose, which has no headings or repeated speakers."""
    return max(cast.values(), default=0) > 1 or any(line.kind is Kind.HEADING for line in lines)


@lru_cache(1024)
def cue_name(text: str) -> str | None:
    """The name in a line, if it is written in capitals or with initial ones."""
    if text[0].islower():
        return None
    bare = text.partition("(")[0] + text.partition(")")[2].rpartition(")")[2]
    words = bare.partition("[")[0].split()
    if len(words) > 7 or sum(map(str.islower, words)) > 1:
        return None
    if not (name := speaker(text.lstrip(_STRAY))):
        return None
    titled = all(word[0].isupper() or word[0] in "#&123456789" for word in name.split())
    return name if is_capitals(name) or (titled and not name.endswith(".")) else None
