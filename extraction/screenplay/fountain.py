"""Read Fountain, as fountain.io/syntax defines it."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from extraction.screenplay.conventions import ends_sentence, field_of, is_heading, is_transition
from extraction.screenplay.lines import Line, clean_text, numbered
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.speeches import mark_speech
from extraction.screenplay.wrapping import LineJoiner

Block = list[tuple[int, str]]

_KEY = re.compile(r"([^\W\d_][\w-]*(?: [\w-]+){0,2}) ?:(.*)")
_HIDDEN = "\ue000"  # stands where a note was, so that a line of notes alone parts no paragraph
# A note ends before an empty line, unless that line has two spaces.
_NOTE = re.compile(r"\[\[(?:(?!\[\[|\n[ \t]?\r*\n|\r\r(?![\r\n])).)*?\]\]", re.S)
_SCENE_NUMBER = re.compile(r" ?#[\w.-]+#$")
_SLUG = re.compile(r"(?:INT|EXT|EST|INT\.?/EXT|I/E)[. ]", re.I)
_CALIBRE = re.compile(r"\.\d+\w* .*[a-z]")  # ".45 shells" is not meant to force a heading
_STARS = re.compile(r"(?<!\\)(\*{1,3})(?=\S)((?:\\.|[^*\\])++)(?<=\S)\1")
_UNDERLINE = re.compile(r"(?<![\w\\])_(?=\S)((?:\\.|[^_\\])++)(?<=\S)_")
_ESCAPE = re.compile(r"\\([*_\\\[\]#@!~=>])")


def read_fountain(text: str) -> list[Paragraph]:
    joiner = LineJoiner([text])
    paragraphs = []
    for index, block in enumerate(_blocks(_NOTE.sub(_hide_note, _without_boneyard(text)))):
        title = _title_page(block) if index == 0 else []
        for kind, lines in [(Kind.OTHER, title), *_parts(block[len(title) :])]:
            if texts := [plain for _, line in lines if (plain := _without_emphasis(line))]:
                paragraphs.append(Paragraph(kind, joiner.join(texts), (lines[0][0], lines[-1][0])))
    return paragraphs


def has_title_page(text: str) -> bool:
    """Whether a text opens with a key that title pages are known to have."""
    first = next(_blocks(text[:1000]), [(0, "")])[0][1]
    return bool((field := field_of(first)) and not (field.is_place or field.is_action))


def _title_page(block: Block) -> Block:
    """Any keys may open a script. "FADE IN:" and "Mia thinks: why not?" are no keys."""
    if not (key := _KEY.match(block[0][1])) or is_heading(key[0]) or is_transition(key[0]):
        return []
    lines = list(takewhile(lambda line: not is_heading(line[1]), block))
    has_value = len(lines) > 1 or (key[2] and not ends_sentence(key[2]))
    is_known = any(field_of(text) for _, text in lines)
    return lines if is_known or (has_value and not key[1].isupper()) else []


def _hide(text: str) -> str:
    return _HIDDEN + f"\n{_HIDDEN}" * text.count("\n")


def _hide_note(note: re.Match[str]) -> str:
    return _hide(note[0])


def _without_boneyard(text: str) -> str:
    pieces, done = [], 0
    while (start := text.find("/*", done)) >= 0 and (end := text.find("*/", start + 2)) >= 0:
        pieces += [text[done:start], _hide(text[start:end])]
        done = end + 2
    return "".join([*pieces, text[done:]])


def _blocks(text: str) -> Iterator[Block]:
    """Runs of lines between empty ones. Two spaces keep a speech going over an empty line."""
    block: Block = []
    for number, raw in numbered(text):
        if line := clean_text(raw.replace(_HIDDEN, "")):
            block.append((number, line))
        elif block and _HIDDEN not in raw and not (raw == "  " and _is_cue(block[0][1])):
            yield block
            block = []
    if block:
        yield block


def _parts(block: Block) -> Iterator[tuple[Kind, Block]]:
    run: Block = []
    for index, (number, line) in enumerate(block):
        kind, text = _single(line, first=not run, alone=not run and index == len(block) - 1)
        if kind is None and not run and index < len(block) - 1 and _is_cue(line):
            yield Kind.CUE, [(number, line.removeprefix("@").rstrip("^ "))]
            yield from _speech(block[index + 1 :])
            return
        if kind is None:
            run.append((number, text))
            continue
        if run:
            yield Kind.ACTION, run
            run = []
        yield kind, [(number, text)]
    if run:
        yield Kind.ACTION, run


def _single(line: str, first: bool, alone: bool) -> tuple[Kind | None, str]:
    """The kind of a line that is a paragraph in itself, and any line's text without its marks."""
    if line[0] == "!":
        return None, line[1:].lstrip()
    if line[0] == "=" or (line[0] == "#" and first):
        return Kind.OTHER, line.lstrip("#= ")
    if line[0] == "~":
        return Kind.DIALOGUE, line[1:].lstrip()
    if line[0] == ">":
        centred = line.endswith("<")
        return None if centred else Kind.TRANSITION, line[1:].removesuffix("<").strip()
    if first and line[0] == "." and line.lstrip(".*_")[:1].isalnum() and line[1] != ".":
        if _CALIBRE.match(line) and ends_sentence(line):
            return None, line
        return Kind.HEADING, _SCENE_NUMBER.sub("", line[1:])
    if first and (is_heading(_without_emphasis(line)) or (_SLUG.match(line) and alone)):
        return Kind.HEADING, _SCENE_NUMBER.sub("", line)
    if (alone and line.isupper() and line.endswith(" TO:")) or (first and is_transition(line)):
        return Kind.TRANSITION, line
    return None, line


def _is_cue(line: str) -> bool:
    return line[0] == "@" or (line[0] not in "!>" and line.partition("(")[0].isupper())


def _speech(lines: Block) -> Iterator[tuple[Kind, Block]]:
    speech = [Line(_without_emphasis(text) or text, number=number) for number, text in lines]
    mark_speech(speech)
    run: Block = []
    for (line, after), (number, text) in zip(pairwise([*speech, None]), lines, strict=True):
        run.append((number, text.removeprefix("~")))
        kind = line.kind if line and line.kind else Kind.DIALOGUE
        if not after or after.kind is not kind or (kind is Kind.PARENTHETICAL and text[-1] == ")"):
            yield kind, run
            run = []


def _without_emphasis(line: str) -> str:
    if "*" not in line and "_" not in line and "\\" not in line:
        return line
    for _ in range(3):  # bold, italic and underline may nest
        line = _UNDERLINE.sub(r"\1", _STARS.sub(r"\2", line))
    return _ESCAPE.sub(r"\1", line)
