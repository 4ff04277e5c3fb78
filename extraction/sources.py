"""The sentences in any file that people bring: a script, a sheet or a native file."""

from collections.abc import Iterator
from pathlib import Path

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.formats.native import read_sentences
from extraction.text import check_text

NATIVE_SUFFIXES = (".jsonl", ".ndjson", ".json")
SENTENCE_COLUMNS = {
    "text": ("text", "sentence", "sentences", "sentence text", "content", "句子", "文本"),
    "id": ("id", "sentence id"),
    "document": ("document", "film", "movie", "script", "document id", "doc", "doc id"),
}


def sentences_in(path: Path) -> Iterator[Sentence]:
    """The rows of a native file or a sheet, or the action sentences of a script."""
    suffix = path.suffix.lower()
    if suffix in NATIVE_SUFFIXES:
        return read_sentences(path)
    # The other readers need libraries that a bare GPU image lacks.
    from extraction.sheets import SHEET_SUFFIXES

    return _sheet_sentences(path) if suffix in SHEET_SUFFIXES else _script_sentences(path)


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
    from extraction.screenplay.paragraphs import Kind
    from extraction.screenplay.reading import read_script
    from extraction.screenplay.sentences import sentences_of

    number = 0
    for paragraph in read_script(path):
        if paragraph.kind is Kind.ACTION:
            for _, text in sentences_of(paragraph.text):
                number += 1
                extra = {"scene": paragraph.scene}
                yield Sentence(f"{path.stem}-{number}", path.stem, text, extra=extra)
    if not number:
        raise InputError(f"{path.name} has no action in it.")
