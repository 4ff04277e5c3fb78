"""Read a script in Markdown. Its bold names, quotes and headings say more than its layout does."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from extraction.screenplay import conventions
from extraction.screenplay.cues import cue_name
from extraction.screenplay.inline_cues import ASIDE
from extraction.screenplay.lines import Line, blanked, clean_text, numbered
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.plain import read_lines
from extraction.screenplay.speeches import mark_speech

# In a script an indent is not code, "[Mia]: Run!" is not a link, and "---" is always a rule.
_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 100})
    .enable(["strikethrough", "table"])
    .disable(["code", "reference", "lheading", "html_block"])
)
_FRONT_MATTER = re.compile(r"---\n(?:[\w ]+:.*\n(?:[ \t-].*\n)*?)+---\n")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|<(style|script)\b[^<]*</\1>", re.S)
_LINE_END = re.compile(r"<br\b|</(?:p|div|center|h\d)>", re.I)
_TAG = re.compile(
    r"</?(?:[abipu]|center|div|span|em|strong|font|small|big|pre|sub|sup|img|hr|h\d|mark|details"
    r"|summary|blockquote|ins)(?=[\s/>])",
    re.I,
)
_AFTER_NAME = re.compile(
    rf" ?(?P<aside>(?:{ASIDE} ?){{0,2}})(?P<mark>[:：.]|[-–—]+ )? ?(?P<said>.*)"
)
_VOICE = re.compile(r"\b(?:VOICE|NARRATOR|V\.?O|O\.?S)\b|[:：)]$", re.I)


@dataclass(slots=True)
class _Marked:
    """A line, and how it was marked up."""

    line: Line
    bold: str = ""  # the bold words that it starts with
    italic: bool = False  # from its start to its end
    quoted: bool = False
    level: int = 0  # of a Markdown heading


def read_markdown(text: str) -> list[Paragraph]:
    numbers, rows = zip(*numbered(_COMMENT.sub(blanked, text)), strict=True)
    source = "\n".join(rows)
    front = _FRONT_MATTER.match(source)
    marked = list(_marked_lines(_PARSER.parse(source), rows, numbers))
    for each in marked:
        if front and (each.line.number or 0) <= numbers[front[0].count("\n") - 1]:
            each.line.kind = Kind.OTHER
    marked = [part for each in marked for part in _split_bold_opening(each)]
    _mark_cues(marked)
    _mark_headings(marked)
    _mark_speeches(marked)
    return read_lines([each.line for each in marked])


def _marked_lines(
    tokens: list[Token], rows: tuple[str, ...], numbers: tuple[int, ...]
) -> Iterator[_Marked]:
    quotes, level, prefix, last_row = 0, 0, "", -2
    for token in _with_rows_joined(tokens):
        if token.tag == "blockquote":
            quotes += token.nesting
        elif token.type.startswith("heading"):
            level = int(token.tag[1]) * (token.nesting > 0)
        elif token.type == "list_item_open":
            # A list's number may be a scene's. An item starts a paragraph, however tight its list.
            prefix, last_row = f"{token.info}{token.markup} " if token.info else "", -2
        elif token.map and token.type in ("inline", "fence"):
            is_code = token.type == "fence"
            parts = _code_lines(token.content) if is_code else _inline_lines(token.children or [])
            for offset, marked in parts:
                row = min(token.map[0] + is_code + offset, len(rows) - 1)
                line = marked.line
                if not (text := clean_text(prefix + line.text)):
                    continue
                margin = rows[row][: len(rows[row]) - len(rows[row].lstrip())]
                line.text, line.indent = text, len(margin.expandtabs())
                line.number, line.gap = numbers[row], int(row > last_row + 1 or level > 0)
                marked.bold = clean_text(prefix + marked.bold) if marked.bold else ""
                marked.quoted, marked.level = quotes > 0, level
                prefix, last_row = "", -2 if level else row
                yield marked


def _with_rows_joined(tokens: list[Token]) -> Iterator[Token]:
    """A table's row reads as one line, and one of two cells as "speaker: speech"."""
    cells: list[Token] | None = None
    for token in tokens:
        if token.type == "tr_open":
            cells = []
        elif cells is None:
            yield token
        elif token.type == "inline" and token.content:
            cells.append(token)
        elif token.type == "tr_close":
            between = Token("text", "", 0, content=": " if len(cells) == 2 else " ")
            children = [part for cell in cells for part in (between, *(cell.children or []))]
            if cells:
                yield Token("list_item_open", "li", 1)
                yield cells[0].copy(children=children[1:])
            cells = None


def _code_lines(code: str) -> Iterator[tuple[int, _Marked]]:
    return ((offset, _Marked(Line(text))) for offset, text in enumerate(code.split("\n")))


def _inline_lines(children: list[Token]) -> Iterator[tuple[int, _Marked]]:
    """Each line of a paragraph without its marks, and how many rows down it stands."""
    pieces: list[tuple[str, bool, bool]] = []  # text, bold, italic
    depths, offset = Counter[str](), 0
    for token in children:
        is_break = token.type in ("softbreak", "hardbreak")
        is_html = token.type == "html_inline"
        if is_break or (is_html and _LINE_END.match(token.content)):
            yield offset, _marked(pieces)
            pieces, offset = [], offset + is_break
        elif token.nesting:
            depths[token.tag] += token.nesting
        elif is_html and token.content.lower() in ("<b>", "</b>", "<strong>", "</strong>"):
            depths["strong"] += -1 if "/" in token.content else 1
        elif not (token.type == "image" or depths["s"] or (is_html and _TAG.match(token.content))):
            pieces.append((token.content, depths["strong"] > 0, depths["em"] > 0))
    yield offset, _marked(pieces)


def _marked(pieces: list[tuple[str, bool, bool]]) -> _Marked:
    texts = [text for text, _, _ in pieces]
    plain = next((i for i, (text, bold, _) in enumerate(pieces) if text.strip() and not bold), None)
    italic = all(italic for text, _, italic in pieces if text.strip())
    return _Marked(Line("".join(texts)), "".join(texts[:plain]), italic)


def _split_bold_opening(marked: _Marked) -> list[_Marked]:
    """Part "**MIA:** Run!" into a cue and a speech, and a bold heading from the action after it."""
    line, bold = marked.line, marked.bold
    rest = line.text.removeprefix(bold)
    if line.kind or not bold or not rest or marked.level or conventions.field_of(line.text):
        return [marked]
    if conventions.is_heading(bold):
        if rest.isupper() or not conventions.ends_sentence(rest) or bold[-1] in ":：":
            return [marked]
        heading = replace(line, text=bold, kind=Kind.HEADING)
        return [_Marked(heading), _Marked(replace(line, text=rest.strip(), gap=1))]
    name = bold.rstrip(":：. ")
    after = _AFTER_NAME.match(line.text, len(name))
    if not (after and _could_speak(name)):
        return [marked]
    said = after["said"]
    is_quote = said[:1] in '"“«' or (said[:1].isupper() and (after["aside"] or marked.quoted))
    if not (after["mark"] in (":", "：") or is_quote or (after["mark"] and said[0].isupper())):
        return [marked]
    cue = replace(line, text=f"{name} {after['aside']}".strip(), kind=Kind.CUE)
    speech = replace(line, text=said, gap=0)
    return [_Marked(cue), _Marked(speech, quoted=marked.quoted)] if said else [_Marked(cue)]


def _could_speak(text: str) -> bool:
    if conventions.is_heading(text) or conventions.is_transition(text) or conventions.is_act(text):
        return False
    is_label = conventions.field_of(text.rstrip(":：") + ":") or conventions.names_a_time(text)
    return not is_label and conventions.speaker(text) is not None


def _mark_cues(marked: list[_Marked]) -> None:
    """A name on a line of its own is a cue if it is marked up, or the speech under it is."""
    named = [
        (this, after, name)
        for this, after in pairwise(marked)
        if not (this.line.kind or after.line.kind or after.level)
        if this.bold == this.line.text or this.level or after.quoted or this.line.text[0] == "@"
        if (text := this.line.text.removeprefix("@")) and _could_speak(text)
        if (name := cue_name(text) or (this.bold == text and conventions.speaker(text)))
        if not conventions.is_heading(after.line.text)
    ]
    cues = (each.line.text for each in marked if each.line.kind is Kind.CUE)
    cast = Counter([*(name for *_, name in named), *map(conventions.speaker, cues)])
    spaced = sum(after.line.gap and cast[name] > 1 for _, after, name in named)
    for this, after, name in named:
        line, said = this.line, after.line.text
        if this.quoted and not line.gap and not this.bold:
            continue  # a short line inside a speech
        is_set_off = (after.quoted and not this.level) or said[0] == "(" or line.text[0] == "@"
        is_close = not after.line.gap and (this.bold or line.text.isupper())
        is_known = cast[name] > 1 or _VOICE.search(line.text)
        is_alike = 2 * spaced > len(named) and not this.level
        is_place = conventions.names_a_place(name.upper()) or said[0].islower()
        if is_set_off or ((is_close or is_known or is_alike) and not is_place):
            line.text, line.kind = line.text.removeprefix("@").rstrip(":："), Kind.CUE


def _mark_headings(marked: list[_Marked]) -> None:
    """Markdown headings are scenes at the level where scenes are. The rest are titles and acts."""
    titles = [each for each in marked if each.level and not each.line.kind]
    worded = Counter(each.level for each in titles if conventions.is_heading(each.line.text))
    elsewhere = any(conventions.is_heading(each.line.text) for each in marked if not each.level)
    levels = worded or Counter(() if elsewhere else (each.level for each in titles))
    scene_level = max(levels, key=lambda level: (levels[level], level), default=0)
    for each in titles:
        text = each.line.text
        is_scene = each.level == scene_level and not conventions.is_act(text)
        if conventions.is_transition(text):
            each.line.kind = Kind.TRANSITION
        elif conventions.is_heading(text) or is_scene:
            each.line.kind = Kind.HEADING
        else:
            each.line.kind = Kind.OTHER


def _mark_speeches(marked: list[_Marked]) -> None:
    """A speech is the paragraph under its cue, and any quoted ones that follow."""
    speech: list[Line] | None = None
    said = False
    for each in [*marked, _Marked(Line("", kind=Kind.OTHER))]:
        line = each.line
        if speech is not None and not line.kind and _goes_on(each, speech, said):
            line.inline = True
            line.gap = line.gap if said else 0
            speech.append(line)
            said = said or not (line.text[0] == "(" and line.text[-1] == ")")
            continue
        mark_speech(speech or [])
        speech, said = [] if line.kind is Kind.CUE else None, False
        is_direction = each.italic and not line.kind and conventions.ends_sentence(line.text)
        if is_direction and line.text[0] not in "([":
            line.kind = Kind.ACTION


def _goes_on(each: _Marked, speech: list[Line], said: bool) -> bool:
    line = each.line
    if conventions.is_heading(line.text) or conventions.is_transition(line.text):
        return False
    if not said or each.quoted:
        return True
    if line.gap:
        return speech[-1].text[0] == "(" and speech[-1].text[-1] == ")"
    return line.text[0] == "(" or not (each.italic and conventions.ends_sentence(speech[-1].text))
