"""The sentences in any file that people bring: a script, a sheet or a native file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.formats.native import read_sentences
from extraction.text import check_text

if TYPE_CHECKING:
    from extraction.screenplay.paragraphs import Paragraph

NATIVE_SUFFIXES = (".jsonl", ".ndjson", ".json")
SENTENCE_COLUMNS = {
    "text": ("text", "sentence", "sentences", "sentence text", "content", "句子", "文本"),
    "id": ("id", "sentence id"),
    "document": ("document", "film", "movie", "script", "document id", "doc", "doc id"),
}


def is_script(path: Path) -> bool:
    if path.suffix.lower() in NATIVE_SUFFIXES:
        return False
    # The other readers need libraries that a bare GPU image lacks.
    from extraction.sheets import SHEET_SUFFIXES

    return path.suffix.lower() not in SHEET_SUFFIXES


def sentences_in(path: Path) -> Iterator[Sentence]:
    """The rows of a native file or a sheet, or the action sentences of a script."""
    if path.suffix.lower() in NATIVE_SUFFIXES:
        return read_sentences(path)
    return _script_sentences(path) if is_script(path) else _sheet_sentences(path)


def action_sentences(
    path: Path, paragraphs: Sequence["Paragraph"]
) -> Iterator[tuple[int, int, Sentence]]:
    """Each sentence of a script's action, after its paragraph's index and its start in that."""
    from extraction.screenplay.paragraphs import Kind
    from extraction.screenplay.sentences import sentences_of

    number = 0
    for index, paragraph in enumerate(paragraphs):
        if paragraph.kind is Kind.ACTION:
            for start, text in sentences_of(paragraph.text):
                number += 1
                extra = {"scene": paragraph.scene}
                yield index, start, Sentence(f"{path.stem}-{number}", path.stem, text, extra=extra)
    if not number:
        raise InputError(f"{path.name} has no action in it.")


def _sheet_sentences(path: Path) -> Iterator[Sentence]:
    from extraction.sheets import read_rows

    for number, row in read_rows(path, SENTENCE_COLUMNS):
        sentence = Sentence(
            row.get("id") or f"{path.stem}-{number}", row.get("document") or path.stem, row["text"]
        )
        try:
            check_text(sentence.text)
            check_text(sentence.id, "The id", 255)
            check_text(sentence.document, "The document", 255)
        except InputError as error:
            raise InputError(f"{path.name}, row {number}: {error}") from None
        if sentence.text:
            yield sentence


def _script_sentences(path: Path) -> Iterator[Sentence]:
    from extraction.screenplay.reading import read_script

    for _, _, sentence in action_sentences(path, read_script(path)):
        yield sentence
