"""Read a script file of any format. Each format's library loads only when it is needed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from extraction.decoding import read_text
from extraction.errors import InputError
from extraction.screenplay import conventions
from extraction.screenplay.fountain import has_title_page, read_fountain
from extraction.screenplay.limits import check_file, check_length
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.plain import read_plain
from extraction.screenplay.refusals import SUFFIXES_TO_CONVERT, check_content, check_suffix

_FOUNTAIN = (".fountain", ".spmd")
_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_OPEN_DOCUMENT = (".odt", ".ott")
SCRIPT_SUFFIXES = (
    *(".txt", ".text", ".fdx", ".pdf", ".docx", ".rtf"),
    *(*_FOUNTAIN, *_MARKDOWN, *_HTML, *_OPEN_DOCUMENT, *SUFFIXES_TO_CONVERT),
)

_WEB_PAGE = re.compile(r"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|body|div|p|h[1-6])[\s>]", re.I)
_MARKDOWN_LINE = re.compile(r"(?m)^(?:> ?)?(?:\*\*\w[^*\n]{0,80}\*\*|#{1,6} \w)")


def read_script(path: Path) -> list[Paragraph]:
    """The script's paragraphs in order, each with its scene's number."""
    check_file(path)
    paragraphs = _read(path)
    if not paragraphs:
        raise InputError(f"{path.name} has no text in it.")
    _tidy_headings(paragraphs)
    scene = 0
    for paragraph in paragraphs:
        if paragraph.kind is Kind.HEADING:
            scene += 1
        elif paragraph.kind is Kind.ACTION and conventions.is_transition(paragraph.text):
            paragraph.kind = Kind.TRANSITION  # writers type "FADE IN:" as action
        paragraph.scene = scene
    return paragraphs


def _tidy_headings(paragraphs: Sequence[Paragraph]) -> None:
    """Take the scenes' numbers out. "Scene 1" above "INT. SHED" is a number too."""
    for label, after in pairwise(p for p in paragraphs if p.kind is not Kind.OTHER):
        if label.kind is after.kind is Kind.HEADING and conventions.is_scene_label(label.text):
            label.kind = Kind.HEADING if conventions.is_scene_label(after.text) else Kind.OTHER
    headings = [paragraph for paragraph in paragraphs if paragraph.kind is Kind.HEADING]
    numbered = sum(conventions.is_numbered(heading.text) for heading in headings)
    for heading in headings:
        heading.text = conventions.without_scene_numbers(
            heading.text, numbered=2 * numbered > max(len(headings), 2)
        )


def _read(path: Path) -> list[Paragraph]:
    """A file's first bytes say what it is, whatever its name says."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        start = file.read(300)
    is_zip = start.startswith(b"PK\x03\x04")
    if not (b"<FinalDraft" in start or start.startswith(b"{\\rtf")):
        check_suffix(path)
    if start.startswith(b"%PDF-") or suffix == ".pdf":
        from extraction.screenplay.pdf import read_pdf

        return read_pdf(path)
    if (is_zip and b"vnd.oasis.opendocument" in start) or suffix in _OPEN_DOCUMENT:
        from extraction.screenplay.open_document import read_open_document

        return read_open_document(path)
    if (is_zip and b"[Content_Types].xml" in start) or suffix == ".docx":
        from extraction.screenplay.word import read_word

        return read_word(path)
    return _read_text(read_text(path), suffix, path.name)


def _read_text(text: str, suffix: str, name: str) -> list[Paragraph]:
    start = text[:300].lstrip("\ufeff \t\r\n")
    if start.startswith("{\\rtf"):
        from extraction.screenplay.rich_text import read_rich_text

        return read_rich_text(text[text.index("{") :], name)
    if suffix == ".fdx" or "<FinalDraft" in start:
        from extraction.screenplay.final_draft import read_final_draft

        return read_final_draft(text, name)
    check_length(len(text), name)
    # A script scraped from <pre> keeps its layout, and with it the numbers of its lines.
    is_web_page = _WEB_PAGE.match(start) and "<pre" not in text.lower()
    if suffix in _HTML or (is_web_page and suffix not in (*_MARKDOWN, *_FOUNTAIN)):
        from extraction.screenplay.html import read_html

        return read_html(text, name)
    check_content(text, name)
    if suffix in _FOUNTAIN:
        return read_fountain(text)
    marks = len(_MARKDOWN_LINE.findall(text[:20_000]))
    if suffix in _MARKDOWN or marks > max(1, text.count("\n", 0, 20_000) / 30):
        from extraction.screenplay.markdown import read_markdown

        paragraphs = read_markdown(text)
    else:
        paragraphs = read_plain(text)
    if has_title_page(text):  # as Fountain has, but so do some transcripts
        as_fountain = read_fountain(text)
        return paragraphs if _cues(paragraphs) > 1.5 * _cues(as_fountain) else as_fountain
    return paragraphs


def _cues(paragraphs: Sequence[Paragraph]) -> int:
    return sum(paragraph.kind is Kind.CUE for paragraph in paragraphs)
