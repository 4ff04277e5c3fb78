"""Lines as they stand on the page: their text, their indent and the space above them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from extraction.screenplay.paragraphs import Kind

# What scraping leaves of a web page. Any other text in angle brackets is the script's own.
_SCRAPED = re.compile(
    r"<!--.{0,1000}?-->|<(script|title)\b.{0,1000}?</\1>"
    r"|</?(?:b|i|u|p|br|pre|html|head|body|font|table|tr|td)(?: [^<>\n]{0,200})?/?>",
    re.I | re.S,
)
_CONTROLS = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0b\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]"
)
_REVISION_STARS = re.compile(r"(?:^| )\*{1,3}$")


@dataclass(slots=True)
class Line:
    text: str
    indent: int = 0
    gap: int = 0  # empty lines above
    number: int | None = None
    new_page: bool = False
    spread: bool = False  # has a wide space inside, as before a page's number
    inline: bool = False  # a speech that began on its cue's line
    kind: Kind | None = None
    raw: str = ""  # with its spaces, where it may hold two columns

    @property
    def apart(self) -> bool:
        return bool(self.gap or self.new_page)


def clean_text(text: str) -> str:
    """Undo mojibake, drop control characters and leave single spaces."""
    if not text.isascii() or ("&" in text and ";" in text):
        import ftfy

        # Quotes and full-width punctuation are the writer's own.
        text = ftfy.fix_text(text, uncurl_quotes=False, fix_character_width=False)
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_CONTROLS.sub("", text).split())


def numbered(text: str) -> Iterator[tuple[int, str]]:
    """Lines, counted at each line feed. A lone carriage return ends a line but is not counted."""
    for number, line in enumerate(text.split("\n"), 1):
        if "\r" in line:
            for part in line.strip("\r").split("\r"):
                yield number, part
        else:
            yield number, line


def blanked(found: re.Match[str]) -> str:
    """Only the line feeds of a match, so that removing it keeps the lines' numbers."""
    return "\n" * found[0].count("\n")


def lines_of(text: str) -> list[Line]:
    lines = []
    gap, new_page = 0, True
    for number, raw in numbered(_SCRAPED.sub(blanked, text) if "<" in text else text):
        new_page = new_page or "\f" in raw
        content = rest = raw.strip()
        # Most lines are empty, or need no cleaning.
        if rest and (not rest.isascii() or "  " in rest or not _is_clean(rest)):
            content = without_stars(clean_text(rest))
        if content:
            margin = raw[: raw.index(rest[0])].replace("\f", "").expandtabs()
            line = Line(content, len(margin), gap, number, new_page)
            if len(rest) > len(content) + 1 and "   " in rest:
                line.spread, line.raw = True, rest
            lines.append(line)
            gap, new_page = 0, False
        else:
            gap += 1
    return lines


def _is_clean(text: str) -> bool:
    return text.isprintable() and "&" not in text and text[-1] != "*"


def without_stars(text: str) -> str:
    """Revised lines of a shooting script carry a star in the margin."""
    return _REVISION_STARS.sub("", text) if text.endswith("*") else text
