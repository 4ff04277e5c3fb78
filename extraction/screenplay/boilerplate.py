"""Find the lines that are not story: page numbers, running heads and the title page."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import takewhile

from extraction.screenplay.conventions import (
    SCENE_NUMBER,
    ends_sentence,
    is_act,
    is_heading,
    is_transition,
    speaker,
)
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.wording import any_of

_NUMBER = rf"(?:{SCENE_NUMBER}(?: ?[-/&] ?{SCENE_NUMBER})?)"
_PAGE_NUMBER = re.compile(
    rf"[-(\[]? ?(?:(?i:page|pg\.?|p\.) ?)?{_NUMBER}(?: (?:of )?{_NUMBER})? ?[-)\].]?|第 ?\d+ ?页"
)
_CONTINUED = re.compile(
    rf"(?:{_NUMBER} ){{0,2}}"
    rf"(?:\(? ?(?:CONTINUED|CONT'?D|OMIT(?:TED)?|(?:SCENE )?DELETED)[ .:)]{{0,4}}"
    rf"|\( ?(?i:more|continued) ?\)|MORE(?=$))(?: ?\(\d+\))?(?: {_NUMBER}){{0,2}}"
)
_OMITTED = re.compile(
    r"[\dA-Z-]{0,5}\d[A-Z-]? OUT(?: OUT)?[ \dA-Z-]{0,8}|\(?SCENES? .{1,30} OMITTED\)?"
    rf"|(?:{_NUMBER} )?(?:SCENE )?(?:DELETED/)?MOVED TO .{{0,20}}\d.{{0,12}}"
)
_DATE = r"\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}"
_REVISION = re.compile(
    rf"(?i:\b(?:rev|revised|revisions?|draft)\b).{{0,25}}{_DATE}|{_DATE}\)? \d+[A-Z]?\.$"
)
_RULE = re.compile(r"[\W_]+")
_DIGIT_OR_RULE = re.compile(r"[\d=_~*]|--|\. \.|\.{5}")
_BOILERPLATE_SIGN = re.compile(
    rf"\d|^[\W_]+$|CONT|OMIT|DELETED|MORE|TEASER|COLD OPEN|{any_of('act')} "
)
_DIGITS = re.compile(r"\d+[A-Z]?\.?")
_CREDIT = re.compile(
    r"(?:an? )?(?:original )?(?:written|story|adapt\w+|screenplay|transcribed|revis\w+) by\b"
    r"|based (?:up)?on |^by\b(?!.* [a-z]+ [a-z]+ )|directed by|\bdraft\b|\bscreenplay\b|©|编剧",
    re.I,
)
_CONTACT = re.compile(r"@|\d{4}|\d/\d")
_FEWEST_PAGES = 3
_SHORTEST_PAGE = 12  # lines


def mark_boilerplate(lines: list[Line]) -> None:
    # "R2" has the form of a scene's number, but comes back as no number does.
    repeats = Counter(line.text for line in lines if len(line.text) < 5 and line.text.isalnum())
    for before, line in zip([None, *lines], lines, strict=False):
        is_name = repeats[line.text] > 8 and not line.text.isdigit()
        if not (line.kind or is_name) and _is_boilerplate(line, before):
            line.kind = Kind.OTHER
    _mark_running_heads(lines)
    _mark_title_page(lines)


def _is_boilerplate(line: Line, before: Line | None) -> bool:
    text = line.text
    if len(text) > 90 or (len(text) > 24 and text.isascii() and not _DIGIT_OR_RULE.search(text)):
        return False
    if not _may_be_boilerplate(text):
        return False
    if _PAGE_NUMBER.fullmatch(text):
        # A number may also be a short speech, or the last word of a wrapped sentence.
        if before is None or before.kind or line.apart or " " in text:
            return True
        in_column = -25 < line.indent - before.indent <= 1
        return not in_column or ends_sentence(before.text)
    if _RULE.fullmatch(text):
        return bool(line.gap) or len(text) > 5
    if _CONTINUED.fullmatch(text) or _OMITTED.fullmatch(text) or (line.apart and is_act(text)):
        return True
    return bool(_REVISION.search(text) and not is_heading(text))


@lru_cache(1024)  # most short lines are cues
def _may_be_boilerplate(text: str) -> bool:
    return bool(_BOILERPLATE_SIGN.search(text.upper()))


def _mark_running_heads(lines: list[Line]) -> None:
    """Mark lines that repeat page after page, with the page's number in or beside them."""
    places = defaultdict(list)
    for index, line in enumerate(lines):
        if line.kind is None and len(line.text) < 100:
            places[_DIGITS.sub("", line.text).strip()].append(index)
    for wording, indexes in places.items():
        if len(indexes) < _FEWEST_PAGES:
            continue
        if indexes[-1] - indexes[0] < _SHORTEST_PAGE * (len(indexes) - 1):
            continue
        if is_heading(wording) or is_transition(wording) or is_heading(lines[indexes[0]].text):
            continue
        if _counts_pages(lines, indexes) or _keeps_to_page_edges(lines, indexes):
            for index in indexes:
                lines[index].kind = Kind.OTHER


def _counts_pages(lines: list[Line], indexes: list[int]) -> bool:
    numbers = {tuple(_DIGITS.findall(lines[index].text)) for index in indexes}
    if len(numbers) < max(_FEWEST_PAGES, 0.8 * len(indexes)):
        return False
    first = lines[indexes[0]]
    if sum(map(str.islower, first.text.split())) > 1 and not (first.spread or first.indent > 20):
        return False  # a sentence that the story repeats with other numbers
    # Numbered shots ("12 CLOSE ON MIA 12") and speakers ("COP 2") differ by a number too.
    last_words = [lines[index].text.rpartition(" ")[2] for index in indexes]
    numbered_shots = sum(
        lines[index].text.startswith(word + " ")
        for index, word in zip(indexes, last_words, strict=True)
    )
    if numbered_shots > len(indexes) / 2:
        return False
    ends_in_page = all(re.fullmatch(r"\d+[A-Z]?\.", word) for word in last_words)
    return len(indexes) >= 12 or (ends_in_page and all(lines[i].apart for i in indexes))


def _keeps_to_page_edges(lines: list[Line], indexes: list[int]) -> bool:
    text = lines[indexes[0]].text
    if "CONT" in text.upper() or text.startswith("("):
        return False  # a speech carried over the page
    at_edges = sum(
        lines[index].new_page
        or any(
            near.kind is Kind.OTHER or near.new_page
            for near in lines[max(index - 1, 0) : index + 2]
        )
        for index in indexes
    )
    enough = _FEWEST_PAGES + 2 * (speaker(text) is not None)
    return at_edges >= max(enough, 0.85 * len(indexes))


def _mark_title_page(lines: list[Line]) -> None:
    """The lines before the story begins, if they credit someone or name a draft."""
    opening = list(takewhile(lambda line: not _begins_story(line), lines[:60]))
    credits = [index for index, line in enumerate(opening) if _CREDIT.search(line.text)]
    if not credits or len(opening) == len(lines):
        return
    margin = min(line.indent for line in lines[len(opening) : len(opening) + 5])
    pages = [index for index, line in enumerate(opening) if line.new_page and index > credits[-1]]
    last = max(
        [credits[-1] + opening[credits[-1]].text.lower().endswith(("by", "by:")) + 1, *pages]
    )
    for index, line in enumerate(opening):
        if index < last or line.indent > margin + 5 or _CONTACT.search(line.text):
            line.kind = Kind.OTHER


def _begins_story(line: Line) -> bool:
    if line.kind not in (None, Kind.OTHER):
        return True
    text = line.text
    words = text.split()
    is_prose = len(words) > 3 and 2 * sum(map(str.islower, words)) > len(words)
    return is_heading(text) or is_transition(text) or (is_prose and not _CREDIT.match(text))
