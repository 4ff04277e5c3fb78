"""Read Final Draft's XML."""

from lxml import etree

from extraction.errors import InputError
from extraction.screenplay.limits import MAX_DOCUMENT_NODES, check_length, check_nodes
from extraction.screenplay.paragraphs import Paragraph
from extraction.screenplay.styles import Block, kind_of_style, read_blocks

# Notes and scene summaries hold paragraphs too, deeper down. They are not part of the script.
_PARAGRAPHS = "Content/Paragraph | Content/Paragraph/DualDialogue/Paragraph"


def read_final_draft(text: str, name: str) -> list[Paragraph]:
    check_nodes(text.count("<") - text.count("</") + text.count("="), MAX_DOCUMENT_NODES, name)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is damaged: its XML breaks at line {error.lineno}.") from None
    if root.tag != "FinalDraft":
        raise InputError(f"{name} is not a Final Draft script.")
    blocks = [
        Block("".join(paragraph.xpath("Text/text()")), kind_of_style(paragraph.get("Type", "")))
        for paragraph in root.xpath(_PARAGRAPHS)
    ]
    check_length(sum(len(block.text) for block in blocks), name)
    return read_blocks(blocks)
