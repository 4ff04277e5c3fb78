"""Find the cues: the names that say who speaks."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from extraction.screenplay.conventions import HAN, ends_sentence, is_capitals, speaker
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind

_SET_IN = 4  # columns by which a cue stands to the right of its speech
_MARKED = re.compile(r"\b(?:V\.? ?O|O\.? ?[SC]|CONT(?:['’]?D|INUED|INUING)?)\b\.?\)", re.I)
_INLINE = re.compile(r"([^:：。！？“\"]{1,50}?) ?(?::(?!\d) ?|：)(\S.*)")


def mark_cues(story: list[Line]) -> None:
    """Mark the cues that stand on a line of their own."""
    candidates = []
    for index, (line, after) in enumerate(pairwise(story)):
        if line.kind is None and after.kind is None and (name := _name(line.text)):
            before = story[index - 1] if index else None
            candidates.append((name, before, line, after))
    shouted = [c for c in candidates if is_capitals(c[0])]
    set_in = [c for c in candidates if _is_set_in(*c[1:])]
    repeats = Counter(name for name, *_ in shouted)
    likely = [c for c in shouted if not c[3].gap or repeats[c[0]] > 2]
    flush = 2 * len(set_in) < len(likely)
    likely = likely if flush else set_in
    # Some scripts leave an empty line under every cue.
    spaced = 2 * sum(bool(after.gap) for *_, after in likely) > len(likely)
    sure = [c for c in likely if spaced or not c[3].gap]
    cast = Counter(name.upper() for name, *_ in sure)
    is_script = (
        any(line.kind is Kind.HEADING for line in story) or max(cast.values(), default=0) > 1
    )

    for name, before, line, after in candidates:
        if before and before.kind is Kind.CUE:
            continue
        known = cast[name.upper()] >= 2
        opens_speech = after.text.startswith("(") or bool(_MARKED.search(line.text))
        if _is_set_in(before, line, after):
            near = spaced or not after.gap or known or opens_speech
            is_cue = near and (known or is_capitals(name) or (_apart(line) and not after.gap))
            # "A BACKPACK / hits him" is one sentence of action, however it is laid out.
            is_cue = is_cue and (known or not after.text[0].islower() or len(after.text) < 45)
            is_cue = is_cue and (known or not name.endswith(".") or not after.gap)
        elif not is_capitals(name) and not (known and name[-1].isupper()):
            is_cue = False
        elif after.gap:
            is_cue = (opens_speech and (known or flush)) or (known and flush and spaced)
        elif _apart(line) or before is None or before.kind or ends_sentence(before.text):
            fresh = not after.text[0].islower() and not name.endswith(".")
            is_cue = opens_speech or (known and (flush or fresh)) or (flush and fresh)
        else:
            is_cue = known and (flush or opens_speech)
        if is_cue and (is_script or opens_speech or not flush):
            line.kind = Kind.CUE


def split_inline_cues(lines: list[Line]) -> list[Line]:
    """Part "MIA: Run!" into a cue and a speech, in a script that is written that way."""
    found = {}
    for index, line in enumerate(lines):
        if line.kind is None and (match := _INLINE.match(line.text)) and _is_inline_cue(match):
            found[index] = match
    names = Counter(match[1] for match in found.values())
    is_script = (
        any(line.kind is Kind.HEADING for line in lines) or max(names.values(), default=0) > 1
    )
    if not is_script or len(found) <= sum(line.kind is Kind.CUE for line in lines):
        return lines
    split = []
    for index, line in enumerate(lines):
        if line.kind is Kind.CUE and speaker(line.text) not in names:
            line.kind = None
        match = found.get(index)
        if match and (is_capitals(match[1]) or HAN.search(match[1]) or names[match[1]] > 1):
            split.append(replace(line, text=match[1], kind=Kind.CUE))
            line = replace(line, text=match[2], gap=0, new_page=False, inline=True)
        split.append(line)
    return split


def _name(text: str) -> str | None:
    if text[0].islower() or not (name := speaker(text)):
        return None
    titled = all(word[0].isupper() or word[0] in "#&123456789" for word in name.split())
    return name if is_capitals(name) or (titled and not name.endswith(".")) else None


def _is_set_in(before: Line | None, line: Line, after: Line) -> bool:
    if after.text.startswith("("):
        return line.indent >= min(after.indent, before.indent if before else 0) + _SET_IN
    return line.indent >= after.indent + _SET_IN


def _apart(line: Line) -> bool:
    return bool(line.gap or line.new_page)


def _is_inline_cue(match: re.Match[str]) -> bool:
    name = match[1]
    if HAN.search(name):
        # In prose, speech is quoted and belongs to its sentence.
        return len(name) <= 24 and not (match[2][0] in "“「" and len(name) > 4)
    return speaker(name) is not None and _name(name) is not None
