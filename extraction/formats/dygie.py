"""Write DyGIE++'s documents: inclusive token offsets, and a trigger of one token."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from extraction.events import Json, Sentence, Span
from extraction.formats.losses import Size, count_lost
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
    events = _events(tokens, lose)
    entities = {(a[0], a[1]): schema.roles[a[2]] for event in events for a in event[1:]}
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


def _events(tokens: Tokens, lose: Lose) -> list[list[list[Any]]]:
    """Its loader keeps one type for each trigger token, and one role for each of its spans."""
    types: dict[int, str] = {}
    roles: dict[int, dict[Span, str]] = {}
    for event in tokens.events:
        token, after = tokens.of(event.trigger)
        if after - token > 1:
            lose("trigger of several tokens cut to its first")
        if types.setdefault(token, event.type) == event.type:
            own = roles.setdefault(token, {})
            for argument in event.arguments:
                own.setdefault(tokens.of(argument.span), argument.role)
    kept = Size(len(types), sum(map(len, roles.values())))
    because = "DyGIE++ holds one event for a trigger and one role for a span"
    count_lost(Size.of(tokens.events), kept, because, lose)
    return [
        [[token, name], *([span.start, span.end - 1, role] for span, role in roles[token].items())]
        for token, name in types.items()
    ]
