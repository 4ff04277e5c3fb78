"""Write DyGIE++'s documents: inclusive token offsets, and a trigger of one token."""

from collections.abc import Iterable
from pathlib import Path

from extraction.events import Json, Sentence
from extraction.formats.records import json_line, write_lines
from extraction.formats.report import Lose, Report
from extraction.formats.tokens import Tokens
from extraction.schema import Schema


def write(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    documents = (_document(sentence, schema, report.loser(sentence.id)) for sentence in sentences)
    write_lines(folder / f"{split}.json", map(json_line, documents))


def _document(sentence: Sentence, schema: Schema, lose: Lose) -> Json:
    """One document a sentence, since accepted sentences are seldom neighbours."""
    tokens = Tokens(sentence, lose)
    events, entities = [], dict[tuple[int, int], str]()
    for event in sentence.events:
        first, after = tokens.of(event.trigger)
        if after - first > 1:
            lose("trigger of several tokens cut to its first")
        fields = [[first, event.type]]
        for argument in event.arguments:
            first, after = tokens.of(argument.span)
            fields.append([first, after - 1, argument.role])
            entities.setdefault((first, after - 1), schema.roles[argument.role])
        events.append(fields)
    # Its reader takes other keys only with an underscore, and with a value for each sentence.
    return {
        "doc_key": sentence.id,
        "dataset": "scenemark",
        "sentences": [tokens.words],
        "ner": [[[*span, concept] for span, concept in entities.items()]],
        "events": [events],
        "_document": [sentence.document],
        "_text": [sentence.text],
        "_extra": [dict(sentence.extra)],
    }
