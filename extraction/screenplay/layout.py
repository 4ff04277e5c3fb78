"""Tell each line's kind from its wording and its place on the page.

No two scripts share margins, and scraped ones shift theirs from page to page. So indents are
only compared between neighbours, and what is usual is learnt from the script itself.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from extraction.screenplay import conventions
from extraction.screenplay.boilerplate import mark_boilerplate
from extraction.screenplay.conventions import ends_sentence, is_capitals
from extraction.screenplay.cues import mark_cues, split_inline_cues
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.speeches import mark_speeches

_LINES_PER_HEADING = 150  # with fewer INT. and EXT. than this, a script heads scenes otherwise
_TRANSCRIPT_HEADING = re.compile(r"\[(?i:scene)[:, ] ?(\w.*?)(?:\.?\]|(?<![A-Z][rs])\.|$) ?(.*)")
# Most lines are like this, and need no closer look.
_PLAINLY_A_SENTENCE = re.compile(r"(?!(?i:int|ext))[A-Za-z][a-z',]* [a-z].*[^:]$")
_NOT_A_PLACE = re.compile(r"[!?\"“]|\.\.|--$|[:,]$|^[-(]")


def classify(lines: list[Line]) -> list[Line]:
    """Give every line a kind. A line that holds both a cue and its speech becomes two."""
    _undo_double_spacing(lines)
    lines = [part for line in lines for part in _split_transcript_heading(line)]
    mark_boilerplate(lines)
    for before, line in pairwise(lines):
        line.new_page = line.new_page or before.kind is Kind.OTHER
    story = [line for line in lines if line.kind is not Kind.OTHER]
    _mark_headings_and_transitions(story)
    mark_cues(story)
    lines = split_inline_cues(lines)
    story = [line for line in lines if line.kind is not Kind.OTHER]
    mark_speeches(story)
    _mark_plain_headings(story)
    for line in story:
        line.kind = line.kind or Kind.ACTION
    return lines


def _undo_double_spacing(lines: list[Line]) -> None:
    wrapped = Counter(line.gap for line in lines if line.text[0].islower())
    if wrapped.total() >= 2 and (spacing := wrapped.most_common(1)[0][0]):
        if sum(line.gap < spacing for line in lines[1:]) > len(lines) / 5:
            return
        for line in lines:
            line.gap = max(line.gap - spacing, 0)


def _split_transcript_heading(line: Line) -> list[Line]:
    """Transcripts open a scene with "[Scene: A kitchen. Mia cooks.]"."""
    if not (found := _TRANSCRIPT_HEADING.match(line.text)):
        return [line]
    heading = replace(line, text=found[1].strip(), kind=Kind.HEADING)
    return [heading, replace(line, text=found[2], gap=1)] if found[2] else [heading]


def _mark_headings_and_transitions(story: list[Line]) -> None:
    for before, line in zip([None, *story], story, strict=False):
        text = line.text
        if line.kind or _PLAINLY_A_SENTENCE.match(text):
            continue
        runs_on = before is not None and before.kind is None and _runs_on(before, line)
        if conventions.is_heading(text) and not (runs_on and not is_capitals(text)):
            line.kind = Kind.HEADING
        elif conventions.is_transition(conventions.without_scene_numbers(text)):
            line.kind = None if runs_on and text.isupper() and _is_long(before) else Kind.TRANSITION
        elif not text.isupper() or runs_on:
            continue
        elif (
            conventions.names_a_time(text)
            or _has_margin_numbers(text)
            or _ends_heading(before, line)
        ):
            line.kind = Kind.HEADING
        elif (
            text.endswith(" TO:") and len(text) < 30 and before and line.indent > before.indent + 15
        ):
            line.kind = Kind.TRANSITION


def _runs_on(before: Line, line: Line) -> bool:
    together = not line.gap and not line.new_page and abs(line.indent - before.indent) < 2
    return together and not ends_sentence(before.text) and not conventions.HAN.search(before.text)


def _is_long(line: Line | None) -> bool:
    return line is not None and len(line.text) > 40


def _ends_heading(heading: Line | None, line: Line) -> bool:
    """Whether a line in capitals is the wrapped end of the heading above it."""
    if (
        not heading
        or heading.kind is not Kind.HEADING
        or line.gap
        or line.indent > heading.indent + 10
    ):
        return False
    text = conventions.without_scene_numbers(heading.text)
    full = len(text) + len(line.text.partition(" ")[0]) > 50
    return text.endswith(("-", ",", "/")) or (full and not ends_sentence(line.text))


def _has_margin_numbers(text: str) -> bool:
    first, _, rest = text.partition(" ")
    return conventions.is_numbered(text) and rest.endswith(" " + first)


def _mark_plain_headings(story: list[Line]) -> None:
    """Headings that give only a place: numbered ones, or all where INT. and EXT. are not used."""
    headings = [line.text for line in story if line.kind is Kind.HEADING]
    unmarked = len(headings) * _LINES_PER_HEADING < len(story)
    numbered = sum(map(conventions.is_numbered, headings)) > len(headings) / 2
    cast = {conventions.speaker(line.text) for line in story if line.kind is Kind.CUE}
    for index, (line, after) in enumerate(pairwise(story)):
        text = line.text
        if line.kind or not text.isupper() or (index and not line.gap) or _NOT_A_PLACE.search(text):
            continue
        is_title = len(text) < 60 and not text.endswith(".") and not after.text[0].islower()
        is_place = is_title and after.gap and text not in cast and not conventions.is_shot(text)
        if (numbered and conventions.is_numbered(text)) or (unmarked and is_place):
            line.kind = Kind.HEADING
