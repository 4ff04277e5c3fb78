"""Read RTF, by its screenplay styles if it has them and by its indents otherwise.

striprtf gives only the text. So the commands that matter to a script are first turned into
private-use characters, which come through with the text around them.
"""

import re
from collections.abc import Iterator

from striprtf.striprtf import font_table_group, remove_pict_groups, rtf_to_text

from extraction.errors import InputError
from extraction.screenplay.limits import check_length, check_paragraphs
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.styles import Block, indent_of, kind_of_style, read_blocks

_TWIPS_PER_INCH = 1440
_LINE_HEIGHT = 200  # twips. This much space above a paragraph is as good as an empty line
_MAX_CHARACTERS = 30_000_000  # with its commands and pictures
_COMMAND = re.compile(
    r"\\(par|pard|cell|plain|li|fi|sb|s|ql|qj|qc|qr|strike|striked|deleted|v)"
    r"(?![a-z])(-?\d{1,6})? ?|\\\r?\n|\\[\\{}]|[{}]"
)
_MARK = re.compile("\ue000([a-z{}]+)(-?\\d*)\ue001")
_STYLE = re.compile(r"\{\\s(\d{1,6})(?:[^{};]{0,2000}?\\[a-z]+-?\d*)? ([^\\{};]{1,60});")
_FONT = re.compile(r"\\f\d")
_HIDING = ("strike", "striked", "deleted", "v")
_ALIGNMENTS = {"ql": "", "qj": "", "qc": "center", "qr": "right"}


def read_rich_text(source: str, name: str) -> list[Paragraph]:
    if len(source) > _MAX_CHARACTERS:
        raise InputError(f"{name} is over {_MAX_CHARACTERS:,} characters of RTF, the limit.")
    check_paragraphs(source.count("\\par") - source.count("\\pard"), name)
    fonts = font_table_group(source)
    if len(_FONT.findall(fonts)) > fonts.count(";") + 1:  # striprtf would search it for very long
        raise InputError(f"{name} is damaged: its table of fonts has no end.")
    try:
        marked = _COMMAND.sub(_mark, remove_pict_groups(source))
        text = rtf_to_text(marked, errors="replace")
    except (ValueError, TypeError, LookupError, OverflowError):
        raise InputError(f"{name} is damaged, or not RTF.") from None
    text = text.encode("utf-16", "surrogatepass").decode(
        "utf-16", "replace"
    )  # emoji come in halves
    kinds = {int(number): kind_of_style(style) for number, style in _STYLE.findall(source)}
    blocks = list(_blocks(text, kinds))
    check_length(sum(len(block.text) for block in blocks), name)
    return read_blocks(blocks)


def _mark(command: re.Match[str]) -> str:
    text = command[0]
    if command[1]:
        return f"\ue000{command[1]}{command[2] or ''}\ue001"
    if text[-1] == "\n":
        return "\ue000par\ue001"
    # A group's marks stand outside it, so that both show or neither does.
    return {"{": "\ue000\\{\ue001{", "}": "}\ue000\\}\ue001"}.get(text, text)


def _blocks(text: str, kinds: dict[int, Kind | None]) -> Iterator[Block]:
    first, *rest = _MARK.split(text + "\ue000par\ue001")
    pieces, alignment, hidden = [first], "", [False]
    settings: dict[str, int] = {}
    for command, number, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if command in ("par", "cell"):
            words, pieces = "".join(pieces), []
            inches = (settings.get("li", 0) + max(settings.get("fi", 0), 0)) / _TWIPS_PER_INCH
            above = "\n" * (settings.get("sb", 0) >= _LINE_HEIGHT)
            kind = kinds.get(settings.get("s", 0))
            yield Block(above + words, kind, indent_of(alignment, inches, len(words)))
        elif command == "pard":
            settings, alignment = {}, ""
        elif command == "{":
            hidden.append(hidden[-1])
        elif command == "}":
            del hidden[max(len(hidden) - 1, 1) :]
        elif command == "plain" or command in _HIDING:
            hidden[-1] = command != "plain" and number != "0"
        elif command in _ALIGNMENTS:
            alignment = _ALIGNMENTS[command]
        else:
            settings[command] = int(number or 0)
        if not hidden[-1]:
            pieces.append(after)
