"""Restore the line breaks that a file's conversion lost, and remove those that it added."""

import re
from dataclasses import replace
from itertools import pairwise

from extraction.screenplay.conventions import (
    ends_sentence,
    is_heading,
    is_shot,
    names_a_time,
    parse_heading,
)
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind

_CENTRED = 4  # columns
_CAPITALS = re.compile(r"[^a-z]+")
_SENTENCE = re.compile(r"[A-Z]\S*(?: \S+){0,3}? [a-z]")
_FULL_STOP = re.compile(r"[\w)]{3}(?<!MRS)\.$")


def split_run_in_action(lines: list[Line]) -> list[Line]:
    """Part "INT. SHED - DAY Mia waits by the door." into a heading and its action."""
    split = []
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        if line.kind is Kind.HEADING and not line.text.isupper():
            wraps = after is not None and not after.kind and not after.apart
            if end := _end_of_heading(line.text, wraps):
                split.append(replace(line, text=line.text[:end]))
                line = replace(line, text=line.text[end + 1 :], kind=None, gap=0, new_page=False)
        split.append(line)
    return split


def _end_of_heading(text: str, wraps: bool) -> int:
    capitals = _CAPITALS.match(text)
    for space in reversed([*re.finditer(" ", capitals[0] if capitals else "")]):
        head, rest = text[: space.start()], text[space.end() :]
        parts = parse_heading(head)
        is_whole = _FULL_STOP.search(head) or (parts.time and head.endswith(parts.time))
        if is_whole and parts.place and (is_heading(head) or names_a_time(head)):
            is_sentence = rest.count(" ") > 2 and ends_sentence(rest)
            return len(head) if _SENTENCE.match(rest) and (is_sentence or wraps) else 0
    return 0


def rejoin_capitals(story: list[Line]) -> None:
    """Scrapers take a sentence's short last line for a cue: they set it apart, in capitals."""
    for before, line in pairwise(story):
        if line.gap != 1 or line.kind or before.kind or line.new_page:
            continue
        text, last = line.text, before.text[-1]
        if not (last.islower() or last == ",") or not text.isupper() or text.endswith(":"):
            continue
        centred = line.indent >= before.indent + _CENTRED
        broken_off = line.indent == before.indent and text.endswith(("--", "?"))
        if (centred or broken_off) and len(before.text) > 20 and not is_shot(text):
            line.gap, line.indent = 0, before.indent
