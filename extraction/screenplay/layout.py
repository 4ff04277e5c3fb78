"""Tell each line's kind from its wording and its place on the page.

No two scripts share margins, and scraped ones shift theirs from page to page. So indents are
only compared between neighbours, and what is usual is learnt from the script itself.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from extraction.screenplay import conventions
from extraction.screenplay.boilerplate import mark_boilerplate
from extraction.screenplay.columns import split_dual_dialogue
from extraction.screenplay.conventions import ends_sentence, is_capitals
from extraction.screenplay.cues import mark_cues
from extraction.screenplay.inline_cues import split_inline_cues, split_run_in_cues
from extraction.screenplay.lines import Line
from extraction.screenplay.mending import rejoin_capitals, split_run_in_action
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.speeches import mark_speeches
from extraction.screenplay.transcripts import mark_directions, mark_fields, split_scene_notes

_LINES_PER_HEADING = 150  # with fewer INT. and EXT. than this, a script heads scenes otherwise
# Most lines are like this, and need no closer look.
_PLAINLY_A_SENTENCE = re.compile(r"(?!(?i:int|ext|sc))[A-Za-z(][a-z',]*[.!?)]?(?: [a-z].*[^:])?$")
_PLACE_PARTS = re.compile(r" [-–—]+ |[,/]")
_AROUND_A_PLACE = re.compile(r"^(?:(?:BACK (?:ON|TO)|ON|IN|AT) )?(?:THE )?|[ .:–—-]+$")
_NOT_A_PLACE = re.compile(r"[!?\"“]|\.\.|--$|[:,]$|^[-(]")


def classify(lines: list[Line]) -> list[Line]:
    """Give every line a kind. A line that holds both a cue and its speech becomes two."""
    _undo_double_spacing(lines)
    lines = split_scene_notes(split_dual_dialogue(lines))
    mark_boilerplate(lines)
    for before, line in pairwise(lines):
        line.new_page = line.new_page or before.kind is Kind.OTHER
    story = _story(lines)
    _mark_headings_and_transitions(story)
    lines = split_run_in_action(lines)
    story = _story(lines)
    mark_fields(story)
    mark_cues(_story(story))
    lines = split_inline_cues(lines)
    story = _story(lines)
    mark_directions(story)
    rejoin_capitals(story)
    mark_speeches(story)
    _mark_plain_headings(story)
    lines = split_run_in_cues(lines)
    for line in lines:
        line.kind = line.kind or Kind.ACTION
    return lines


def _story(lines: list[Line]) -> list[Line]:
    other = Kind.OTHER  # looking up a member for each line is slow
    return [line for line in lines if line.kind is not other]


def _undo_double_spacing(lines: list[Line]) -> None:
    wrapped = Counter(line.gap for line in lines if line.text[0].islower())
    if wrapped.total() >= 2 and (spacing := wrapped.most_common(1)[0][0]):
        if sum(line.gap < spacing for line in lines[1:]) > len(lines) / 5:
            return
        for line in lines:
            line.gap = max(line.gap - spacing, 0)


def _mark_headings_and_transitions(story: list[Line]) -> None:
    for before, line in zip([None, *story], story, strict=False):
        text = line.text
        if line.kind or _PLAINLY_A_SENTENCE.match(text):
            continue
        wording = _kind_by_wording(text)
        if not (wording or text.isupper()):
            continue
        runs_on = before is not None and before.kind is None and _runs_on(before, line)
        if wording is Kind.HEADING and not (runs_on and not is_capitals(text)):
            line.kind = Kind.HEADING
        elif wording is Kind.TRANSITION:
            line.kind = None if runs_on and text.isupper() and _is_long(before) else Kind.TRANSITION
        elif not text.isupper() or runs_on:
            continue
        elif _is_timed_or_numbered(text) or _ends_heading(before, line):
            line.kind = Kind.HEADING
        elif (
            text.endswith(" TO:") and len(text) < 30 and before and line.indent > before.indent + 15
        ):
            line.kind = Kind.TRANSITION


@lru_cache(1024)  # cues and transitions come again and again
def _kind_by_wording(text: str) -> Kind | None:
    if conventions.is_heading(text):
        return Kind.HEADING
    may_be_one = text.endswith(":") or not text[-4:].islower()
    is_one = may_be_one and conventions.is_transition(
        conventions.without_scene_numbers(text, numbered=True)
    )
    return Kind.TRANSITION if is_one else None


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
    text = conventions.without_scene_numbers(heading.text, numbered=True)
    full = len(text) + len(line.text.partition(" ")[0]) > 50
    return text.endswith(("-", ",", "/")) or (full and not ends_sentence(line.text))


@lru_cache(1024)
def _is_timed_or_numbered(text: str) -> bool:
    first, _, rest = text.partition(" ")
    in_both_margins = conventions.is_numbered(text) and rest.endswith(" " + first)
    return in_both_margins or conventions.names_a_time(text)


def _mark_plain_headings(story: list[Line]) -> None:
    """Headings that give only a place. Where INT. and EXT. are used, their words must show it."""
    headings = [line.text for line in story if line.kind is Kind.HEADING]
    unmarked = len(headings) * _LINES_PER_HEADING < len(story)
    numbered = sum(map(conventions.is_numbered, headings)) > len(headings) / 2
    cast = {conventions.speaker(line.text) for line in story if line.kind is Kind.CUE}
    places = {
        part.strip(" .")
        for heading in set(headings)
        for part in _PLACE_PARTS.split(conventions.parse_heading(heading).place)
    }
    bare_places = {_AROUND_A_PLACE.sub("", place) for place in places} - cast - {""}
    for index, (line, after) in enumerate(pairwise(story)):
        text = line.text
        if line.kind or not text.isupper() or (index and not line.gap):
            continue
        if text in cast or len(text) > 120:
            continue
        is_place = text in places or conventions.names_a_place(text)
        is_place = is_place and not conventions.is_shot(text)
        bare = _AROUND_A_PLACE.sub("", text)  # "BACK ON THE BRIDGE -"
        returns = bare in bare_places and not text.endswith(".") and not conventions.is_shot(bare)
        is_caption = index and story[index - 1].text.endswith(":") and not story[index - 1].kind
        moves = is_place or (not is_caption and (returns or conventions.moves_in_time(text)))
        if moves and (after.apart or not after.text.isupper()):
            # "THE DOOR / bursts open" is one sentence, but "IN THE SHED / Mia waits" is not.
            runs_on = after.text[0].islower() and not (after.gap and conventions.says_where(text))
            line.kind = None if runs_on else Kind.HEADING
        if line.kind or _NOT_A_PLACE.search(text):
            continue
        is_title = len(text) < 60 and not text.endswith(".") and not after.text[0].islower()
        is_title = is_title and after.gap > 0 and not conventions.is_shot(text)
        if (numbered and conventions.is_numbered(text)) or (unmarked and is_title):
            line.kind = Kind.HEADING
