"""Read Fountain, as fountain.io/syntax defines it."""

import re
from collections.abc import Iterator

from extraction.screenplay.conventions import is_heading, is_transition
from extraction.screenplay.lines import clean_text, numbered
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.wrapping import LineJoiner

Block = list[tuple[int, str]]

TITLE_PAGE = re.compile(
    r"\s{0,9}(?:title|credit|authors?|source|(?:draft )?date|contact|copyright|notes) ?:", re.I
)
_HIDDEN = "\ue000"  # stands where a note was, so that a line of notes alone parts no paragraph
_NOTE = re.compile(r"\[\[(?:(?!\[\[).)*?\]\]", re.S)
_SCENE_NUMBER = re.compile(r" ?#[\w.-]+#$")
_ESTABLISHING = re.compile(r"EST[. ]", re.I)
_STARS = re.compile(r"(?<!\\)(\*{1,3})(?=\S)((?:\\.|[^*\\])++)(?<=\S)\1")
_UNDERLINE = re.compile(r"(?<![\w\\])_(?=\S)((?:\\.|[^_\\])++)(?<=\S)_")
_ESCAPE = re.compile(r"\\([*_])")


def read_fountain(text: str) -> list[Paragraph]:
    joiner = LineJoiner([text])
    paragraphs = []
    for index, block in enumerate(_blocks(_NOTE.sub(_hide_note, _without_boneyard(text)))):
        title_page = index == 0 and TITLE_PAGE.match(block[0][1])
        for kind, lines in [(Kind.OTHER, block)] if title_page else _parts(block):
            if texts := [plain for _, line in lines if (plain := _without_emphasis(line))]:
                paragraphs.append(Paragraph(kind, joiner.join(texts), (lines[0][0], lines[-1][0])))
    return paragraphs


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
    if first and line[0] == "." and line[1:2].isalnum():
        return Kind.HEADING, _SCENE_NUMBER.sub("", line[1:])
    if first and (is_heading(_without_emphasis(line)) or _ESTABLISHING.match(line)):
        return Kind.HEADING, _SCENE_NUMBER.sub("", line)
    if (alone and line.isupper() and line.endswith(" TO:")) or (first and is_transition(line)):
        return Kind.TRANSITION, line
    return None, line


def _is_cue(line: str) -> bool:
    return line[0] == "@" or (line[0] not in "!>" and line.partition("(")[0].isupper())


def _speech(lines: Block) -> Iterator[tuple[Kind, Block]]:
    said: Block = []
    for number, line in lines:
        if line.startswith("(") and line.endswith(")"):
            if said:
                yield Kind.DIALOGUE, said
            said = []
            yield Kind.PARENTHETICAL, [(number, line)]
        else:
            said.append((number, line.removeprefix("~")))
    if said:
        yield Kind.DIALOGUE, said


def _without_emphasis(line: str) -> str:
    if "*" not in line and "_" not in line:
        return line
    for _ in range(3):  # bold, italic and underline may nest
        line = _UNDERLINE.sub(r"\1", _STARS.sub(r"\2", line))
    return _ESCAPE.sub(r"\1", line)
