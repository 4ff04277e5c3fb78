"""What transcripts and home-made scripts have in place of headings and action.

They open a scene with "[Scene: A shed]", "[Shed]" or "Location: Shed", and put action in brackets.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from extraction.screenplay import conventions
from extraction.screenplay.lines import Line
from extraction.screenplay.paragraphs import Kind
from extraction.screenplay.sentences import cut_sentences
from extraction.screenplay.wording import any_of

_CLOSERS = {"[": "]", "(": ")", "{": "}", "【": "】", "（": "）"}
_SCENE_NOTE = re.compile(
    rf"(?:{any_of('scene')}|{any_of('place_labels')})(?: \d{{1,3}})? ?[:,–—-] ?(?=\w)"
    r"|scene (?=[^\W\d])|(?:cut|fade|dissolve)s? (?:back )?to:? (?!black|white)(?=\w)",
    re.I,
)
_SOUND = re.compile(
    rf"\b{any_of('sounds')}(?:e?s|e|ing|ter|se|ce|ping|ning|bing|as?|os?|i)?\b", re.I
)
_BARE_NOTES = ("Scene:", "SCENE:")
_LONGEST_NOTE = 15  # lines
_LONGEST_PLACE = 7  # words
_LONGEST_FIELD = 12  # words; a longer setting describes what is seen


def split_scene_notes(lines: list[Line]) -> list[Line]:
    """Part "[Scene: A kitchen. Mia cooks.]" into a heading and action."""
    split: list[Line] = []
    for index, line in enumerate(lines):
        text = line.text
        if not line.kind and text[0] in _CLOSERS:
            note = _SCENE_NOTE.match(text, 1)
            if (note or conventions.is_heading(text[1:].rstrip(")]】"))) and len(text) > 3:
                block = _bracketed(lines, index)
                if block and (text[0] == "[" or line.apart) and _unwrap(block):
                    line.text = (
                        line.text[len(note[0]) :].strip() or line.text if note else line.text
                    )
                    split += _heading_and_action(line, cut=bool(note))
                    continue
        elif text.startswith(_BARE_NOTES) and not (line.kind or conventions.is_heading(text)):
            line.text = text.partition(":")[2].strip() or text
            split += _heading_and_action(line, cut=True)
            continue
        split.append(line)
    return split


def _heading_and_action(line: Line, cut: bool) -> Iterator[Line]:
    text = line.text
    end = cut_sentences(text)[0].end if cut else len(text)
    yield replace(line, text=text[:end].removesuffix(".") or text, kind=Kind.HEADING, gap=1)
    if rest := text[end:].strip():
        yield replace(line, text=rest, gap=1, kind=Kind.ACTION)


def _bracketed(lines: list[Line], start: int) -> list[Line]:
    """The lines of a note that begins here, if it ends where a line does."""
    opener = lines[start].text[0]
    closer, depth = _CLOSERS[opener], 0
    block = lines[start : start + _LONGEST_NOTE]
    for count, line in enumerate(block, 1):
        if count > 1 and (line.kind or line.gap):
            break
        for place, letter in enumerate(line.text):
            depth += (letter == opener) - (letter == closer)
            if not depth:
                return [] if line.text[place + 1 :].strip(" .") else block[:count]
    return block[:1] if opener == "[" and _SCENE_NOTE.match(block[0].text, 1) else []


def _unwrap(block: list[Line]) -> bool:
    """Make a note action, without its brackets. One that has no words is left alone."""
    closer = _CLOSERS[block[0].text[0]]
    texts = [line.text for line in block]
    texts[0] = texts[0][1:].lstrip()
    inside, found, after = texts[-1].rpartition(closer)
    if found:
        texts[-1] = (inside.rstrip() + after).strip()
    if not all(texts):
        return False
    for line, text in zip(block, texts, strict=True):
        line.text, line.kind = text, Kind.ACTION
    block[0].gap = max(block[0].gap, 1)
    return True


def mark_fields(story: list[Line]) -> None:
    """Lines such as "Time: Day" describe the scene that they open, or the whole script."""
    in_header = True
    for index, line in enumerate(story):
        has_colon = not line.kind and (":" in line.text or "：" in line.text)
        if not (field := conventions.field_of(line.text) if has_colon else None):
            in_header = line.kind is Kind.HEADING
        elif field.is_action and field.value:
            line.text, line.kind, in_header = field.value, Kind.ACTION, False
        elif field.is_place and len(field.value.split()) > _LONGEST_FIELD:
            line.text, line.kind = field.value, Kind.ACTION
        elif field.is_place and field.value and not _is_under_heading(story, index):
            if line.apart or not index or conventions.ends_sentence(story[index - 1].text):
                line.text, line.kind, line.gap, in_header = field.value, Kind.HEADING, 1, True
        elif in_header and field.value:
            line.kind = Kind.OTHER


def _is_under_heading(story: list[Line], index: int) -> bool:
    above = (line.kind for line in reversed(story[max(index - 8, 0) : index]))
    return next((kind for kind in above if kind is not Kind.OTHER), None) is Kind.HEADING


def mark_directions(story: list[Line]) -> None:
    """In a transcript, a note in brackets on lines of its own is a place or is action."""
    cues = sum(line.kind is Kind.CUE for line in story)
    if 2 * sum(line.inline and not line.kind for line in story) <= cues:
        return
    cast = {line.text.split()[0].upper() for line in story if line.kind is Kind.CUE}
    for index, line in enumerate(story):
        if line.kind or line.inline or line.text[0] not in _CLOSERS:
            continue
        before, opener = story[max(index - 1, 0)], line.text[0]
        in_a_speech = not line.apart and before.kind in (None, Kind.CUE)
        if in_a_speech and (before.kind or line.text[1:2].islower()):
            continue  # "(laughs)" says how the line is spoken
        if (block := _bracketed(story, index)) and _unwrap(block):
            if conventions.is_transition(line.text.upper()):
                line.kind = Kind.TRANSITION
            elif opener == "[" and len(block) == 1 and _is_place(line.text, cast):
                line.kind = Kind.HEADING


def _is_place(text: str, cast: set[str]) -> bool:
    """Whether a note is like "Mia's shed", and not "Mia leaves", "Door slams" or "Laughter"."""
    from extraction.screening.inflection import is_verb

    words = re.findall(r"[\w'’]+", text)
    if not words or len(words) > _LONGEST_PLACE or text[0].islower() or _SOUND.search(text):
        return False
    if conventions.ends_sentence(text) or words[0].upper() in {*cast, "HE", "SHE", "THEY"}:
        return False
    if conventions.names_a_place(text.upper()):
        return True
    return not any(
        word.lower().endswith(("s", "ing")) and not word.istitle() and is_verb(word.lower())
        for before, word in pairwise(words)
        if not re.search(r"['’]s?$|^(?:the|of)$", before, re.I)
    )
