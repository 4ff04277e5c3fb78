"""Find what belongs to the page and not to the story: numbers, running heads, the title page."""

import re
from collections import defaultdict

from extraction.screenplay.conventions import (
    SCENE_NUMBER,
    ends_sentence,
    is_heading,
    is_transition,
    speaker,
)
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind

_NUMBER = rf"(?:{SCENE_NUMBER}(?: ?[-/&] ?{SCENE_NUMBER})?)"
_PAGE_NUMBER = re.compile(
    rf"[-(\[]? ?(?:(?i:page|pg\.?|p\.) ?)?{_NUMBER}(?: (?:of )?{_NUMBER})? ?[-)\].]?|第 ?\d+ ?页"
)
_CONTINUED = re.compile(
    rf"(?:{_NUMBER} ){{0,2}}(?:\(? ?(?:CONTINUED|CONT'?D|OMIT(?:TED)?|(?:SCENE )?DELETED)[ .:)]{{0,4}}"
    rf"|\( ?(?i:more|continued) ?\)|MORE(?=$))(?: ?\(\d+\))?(?: {_NUMBER}){{0,2}}"
)
_DATE = r"\d{1,2}[/.-]\d{1,2}[/.-]\d{2,4}"
_REVISION = re.compile(
    rf"(?i:\b(?:rev|revised|revisions?|draft)\b).{{0,25}}{_DATE}|{_DATE}\)? \d+[A-Z]?\.$"
)
_RULE = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+[A-Z]?\.?")
_CREDIT = re.compile(r"\b(?:by|draft|screenplay|copyright|revised|script)\b|©|编剧", re.I)
_FEWEST_PAGES = 3
_SHORTEST_PAGE = 12  # lines


def mark_furniture(lines: list[Line]) -> None:
    for before, line in zip([None, *lines], lines, strict=False):
        if _is_furniture(line, before):
            line.kind = Kind.OTHER
    _mark_running_heads(lines)
    _mark_title_page(lines)


def _is_furniture(line: Line, before: Line | None) -> bool:
    text = line.text
    if len(text) > 90:
        return False
    if _PAGE_NUMBER.fullmatch(text):
        # A number may also be a short speech, or the last word of a wrapped sentence.
        if before is None or before.kind or line.gap or line.new_page:
            return True
        in_column = -25 < line.indent - before.indent <= 1
        return not in_column or ends_sentence(before.text)
    if _RULE.fullmatch(text):
        return bool(line.gap) or len(text) > 5
    return bool(_CONTINUED.fullmatch(text) or (_REVISION.search(text) and not is_heading(text)))


def _mark_running_heads(lines: list[Line]) -> None:
    """A running head comes back page after page, with the page's number in it or beside it."""
    places = defaultdict(list)
    for index, line in enumerate(lines):
        if line.kind is None and len(line.text) < 100:
            places[_DIGITS.sub("", line.text).strip()].append(index)
    for wording, indexes in places.items():
        if len(indexes) < _FEWEST_PAGES or is_heading(wording) or is_transition(wording):
            continue
        if indexes[-1] - indexes[0] < _SHORTEST_PAGE * (len(indexes) - 1):
            continue
        if _counts_pages(lines, indexes) or _keeps_to_page_edges(lines, indexes):
            for index in indexes:
                lines[index].kind = Kind.OTHER


def _counts_pages(lines: list[Line], indexes: list[int]) -> bool:
    numbers = {tuple(_DIGITS.findall(lines[index].text)) for index in indexes}
    if len(numbers) < max(_FEWEST_PAGES, 0.8 * len(indexes)):
        return False
    # Numbered shots ("12 CLOSE ON MIA 12") and speakers ("COP 2") differ by a number too.
    last_words = [lines[index].text.rpartition(" ")[2] for index in indexes]
    numbered_shots = sum(
        lines[index].text.startswith(word + " ")
        for index, word in zip(indexes, last_words, strict=True)
    )
    if numbered_shots > len(indexes) / 2:
        return False
    ends_in_page = all(re.fullmatch(r"\d+[A-Z]?\.", word) for word in last_words)
    return len(indexes) >= 12 or (ends_in_page and all(_apart(lines[i]) for i in indexes))


def _keeps_to_page_edges(lines: list[Line], indexes: list[int]) -> bool:
    text = lines[indexes[0]].text
    if "CONT" in text.upper() or text.startswith("("):
        return False  # a speech carried over the page
    at_edges = sum(
        lines[index].new_page
        or any(near.kind or near.new_page for near in lines[max(index - 1, 0) : index + 2])
        for index in indexes
    )
    enough = _FEWEST_PAGES + 2 * (speaker(text) is not None)
    return at_edges >= max(enough, 0.85 * len(indexes))


def _apart(line: Line) -> bool:
    return bool(line.gap or line.new_page)


def _mark_title_page(lines: list[Line]) -> None:
    """The lines before the story begins, if they credit someone or give a draft."""
    opening: list[Line] = []
    for line, after in zip(lines[:80], lines[1:], strict=False):
        text = line.text
        is_prose = (len(text) > 45 and not _CREDIT.search(text) and text.count(" ") > 7) or (
            ends_sentence(text)
            and text.count(" ") > 1
            and line.indent <= after.indent < 16
            and not _CREDIT.search(text)
            and not text.isupper()
        )
        if is_heading(text) or is_transition(text) or is_prose:
            break
        opening.append(line)
    credits = [i for i, line in enumerate(opening) if _is_credit(line.text)]
    if credits:
        margin = min(line.indent for line in lines[len(opening) : len(opening) + 5])
        for index, line in enumerate(opening):
            if index <= credits[-1] + 1 or line.indent > margin + 5 or _DIGITS.search(line.text):
                line.kind = Kind.OTHER


def _is_credit(text: str) -> bool:
    pattern = (
        r"(?:^|written |story |adapt\w+ |play |transcribed |novel )by\b|draft\b|screenplay|©|编剧"
    )
    return len(text) < 70 and bool(re.search(pattern, text, re.I))
