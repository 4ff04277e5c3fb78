"""Read Final Draft's XML."""

from typing import Any

from lxml import etree

from extraction.errors import InputError
from extraction.screenplay.limits import MAX_DOCUMENT_NODES, check_length, check_nodes
from extraction.screenplay.paragraphs import Kind, Paragraph
from extraction.screenplay.styles import Block, kind_of_style, read_blocks, styled_paragraphs

# Notes, scene summaries and omitted scenes hold paragraphs too. They are not part of the script.
_PARAGRAPHS = (
    "Content//Paragraph[parent::Content or parent::DualDialogue]"
    "[not(ancestor::OmittedScene or ancestor::ScriptNote)]"
)
_TEXT = etree.XPath(
    "Text[not(contains(@Style, 'Strikeout') or contains(@Style, 'HiddenText'))]//text()"
)


def read_final_draft(text: str, name: str) -> list[Paragraph]:
    check_nodes(text.count("<") - text.count("</") + text.count("="), MAX_DOCUMENT_NODES, name)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is damaged: its XML breaks at line {error.lineno}.") from None
    if root.tag != "FinalDraft":
        raise InputError(f"{name} is not a Final Draft script.")
    # A template's own types say which of the usual ones they behave as.
    behaviours = {
        settings.get("Type"): kind_of_style(settings.xpath("string(Behavior/@PaginateAs)"))
        for settings in root.iterfind("ElementSettings")
    }
    title = [Block(_text(p), Kind.OTHER) for p in root.iterfind("TitlePage/Content/Paragraph")]
    blocks = [Block(_text(p), _kind(p, behaviours)) for p in root.xpath(_PARAGRAPHS)]
    check_length(sum(len(block.text) for block in title + blocks), name)
    return styled_paragraphs(title) + read_blocks(blocks)


def _text(paragraph: Any) -> str:
    return "".join(_TEXT(paragraph))


def _kind(paragraph: Any, behaviours: dict[str, Kind | None]) -> Kind | None:
    if paragraph.find("OmittedScene") is not None:
        return Kind.OTHER
    style = paragraph.get("Type", "General")
    return None if style == "General" else kind_of_style(style) or behaviours.get(style)
