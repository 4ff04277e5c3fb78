"""Read a script file of any format. Each format's library loads only when it is needed."""

from pathlib import Path

from extraction.decoding import read_text
from extraction.errors import InputError
from extraction.screenplay.conventions import is_transition, without_scene_numbers
from extraction.screenplay.fountain import TITLE_PAGE, read_fountain
from extraction.screenplay.limits import check_file, check_length
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.plain import read_plain

_FOUNTAIN = (".fountain", ".spmd")
_HTML = (".html", ".htm", ".xhtml")
_SAVE_AS = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), "Word (.docx) or PDF"),
    **dict.fromkeys((".fdr", ".fadein", ".celtx", ".highland"), "Final Draft (.fdx) or PDF"),
}
SCRIPT_SUFFIXES = (".txt", ".text", ".md", ".fdx", ".pdf", ".docx", *_FOUNTAIN, *_HTML, *_SAVE_AS)


def read_script(path: Path) -> list[Paragraph]:
    """The script's paragraphs in order, each with its scene's number."""
    check_file(path)
    paragraphs = _read(path)
    if not paragraphs:
        raise InputError(f"{path.name} has no text in it.")
    scene = 0
    for paragraph in paragraphs:
        if paragraph.kind is Kind.HEADING:
            paragraph.text = without_scene_numbers(paragraph.text)
            scene += 1
        elif paragraph.kind is Kind.ACTION and is_transition(paragraph.text):
            paragraph.kind = Kind.TRANSITION  # writers type "FADE IN:" as action
        paragraph.scene = scene
    return paragraphs


def _read(path: Path) -> list[Paragraph]:
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise InputError(f"{path.name} is a {suffix} file. Save it as {_SAVE_AS[suffix]}.")
    if suffix == ".pdf":
        from extraction.screenplay.pdf import read_pdf

        return read_pdf(path)
    if suffix == ".docx":
        from extraction.screenplay.word import read_word

        return read_word(path)
    text = read_text(path)
    if suffix == ".fdx" or "<FinalDraft" in text[:300]:
        from extraction.screenplay.final_draft import read_final_draft

        return read_final_draft(text, path.name)
    check_length(len(text), path.name)
    if suffix in _HTML:
        from extraction.screenplay.html import read_html

        return read_html(text, path.name)
    if suffix in _FOUNTAIN or TITLE_PAGE.match(text):
        return read_fountain(text)
    return read_plain(text)
