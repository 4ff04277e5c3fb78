"""Read a web page: a script in <pre>, as the script sites show it, or one in styled blocks."""

import re
from collections.abc import Mapping

from lxml import etree

from extraction.errors import InputError
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.styles import Block, kind_of_style, read_blocks

_BLOCKS = {"p", "div", "pre", "li", "td", "blockquote", "center", "section", "dt", "dd", "body"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style", "title", "nav", "footer", "noscript", "select", "template"}
_STRUCK = {"del", "s", "strike"}
_SPACES = re.compile(r"[ \t\r\n]+")


def read_html(text: str, name: str) -> list[Paragraph]:
    page = _Page()
    try:
        etree.fromstring(text.encode(), etree.HTMLParser(target=page, encoding="utf-8"))
    except etree.XMLSyntaxError:
        raise InputError(f"{name} is damaged, or not a web page.") from None
    # Around a script in <pre> there are only the site's menus and comments.
    if 2 * _size(page.preformatted) > _size(page.blocks):
        return read_blocks(page.preformatted)
    return read_blocks(page.blocks)


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)


class _Page:
    """Collects blocks of text as lxml reports tags, so that depth of nesting costs nothing."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.preformatted: list[Block] = []
        self._texts: list[str] = []
        self._kinds: list[Kind | None] = [None]
        self._unseen: list[bool] = [False]
        self._pre = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        classes = attributes.get("class", "").split()
        kind = Kind.HEADING if tag in _HEADINGS else None
        kind = next(filter(None, map(kind_of_style, classes)), kind)
        if tag == "br":
            self._texts.append("\n")
        elif tag in _BLOCKS or tag in _HEADINGS:
            self._end_block()
        self._kinds.append(kind or self._kinds[-1])
        is_scene_number = any(name.startswith("scnum") for name in classes)
        self._unseen.append(self._unseen[-1] or tag in _UNSEEN or tag in _STRUCK or is_scene_number)
        self._pre += tag == "pre"

    def end(self, tag: str) -> None:
        if tag in _BLOCKS or tag in _HEADINGS:
            self._end_block()
        self._kinds.pop()
        self._unseen.pop()
        self._pre -= tag == "pre"

    def data(self, text: str) -> None:
        if not self._unseen[-1]:
            self._texts.append(text if self._pre else _SPACES.sub(" ", text))

    def close(self) -> None:
        self._end_block()

    def _end_block(self) -> None:
        text, self._texts = "".join(self._texts), []
        if text.strip():
            # A block stands apart from the next, as if an empty line followed it.
            block = Block(text + "\n", None if self._pre else self._kinds[-1])
            self.blocks.append(block)
            if self._pre:
                self.preformatted.append(block)
