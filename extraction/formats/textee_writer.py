"""Write TextEE, which gets whole documents, and OneIE, which gets sentences in word pieces."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import regex

from extraction.errors import InputError
from extraction.events import Json, Sentence, Span
from extraction.formats import textee
from extraction.formats.assembling import Assembled, assemble
from extraction.formats.entries import other_keys
from extraction.formats.records import json_line, write_lines
from extraction.formats.report import Lose, Report
from extraction.formats.tokens import Tokens
from extraction.schema import Schema

ONEIE_TOKENIZER = "bert-base-cased"  # the same vocabulary as OneIE's bert-large-cased
_HAN = regex.compile(r"\p{Han}")
_ENDS = {"Arg1": "Arg-1", "Arg2": "Arg-2"}  # brat's names, and OneIE's


def write(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    records = (_record(document, schema, report) for document in assemble(sentences, report, 1))
    write_lines(folder / f"{split}.json", map(json_line, records))


def write_oneie(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    """OneIE discards a record that is longer than its encoder's window, so each is one row."""

    def records() -> Iterator[Json]:
        for document in assemble(sentences, report, 1):
            for row in document.apart(report):
                record = _record(row, schema, report)
                pieces = [_pieces(word) for word in record["tokens"]]
                yield {
                    "sent_id": record["wnd_id"],
                    "sentence": record["text"],
                    **record,
                    "pieces": [piece for own in pieces for piece in own],
                    "token_lens": [*map(len, pieces)],
                }

    write_lines(folder / f"{split}.json", map(json_line, records()))


def _pieces(word: str) -> list[str]:
    tokenizer = _tokenizer(os.environ.get("SCENEMARK_ONEIE_TOKENIZER") or ONEIE_TOKENIZER)
    # OneIE averages each token's pieces, so a token must have one.
    return tokenizer.encode(word, add_special_tokens=False).tokens or ["[UNK]"]


@cache
def _tokenizer(name: str) -> Any:
    from tokenizers import Tokenizer

    try:
        return (Tokenizer.from_file if name.endswith(".json") else Tokenizer.from_pretrained)(name)
    except Exception as error:  # the library raises no narrower type
        raise InputError(
            f"OneIE needs word pieces, and the tokenizer {name} cannot be loaded ({error}). Set "
            "SCENEMARK_ONEIE_TOKENIZER to a model's name or to its tokenizer.json."
        ) from None


def _record(document: Assembled, schema: Schema, report: Report) -> Json:
    (_, row), *more = document.rows
    whole = document.as_one() if document.name else row
    lose = report.loser(whole.id)
    tokens = Tokens(whole, lose, document.edges())

    def mention(span: Span) -> Json:
        start, end = tokens.of(span)
        return {"text": whole.text[span.start : span.end], "start": start, "end": end}

    entities: list[Json] = []
    at: dict[Span, Json] = {}

    def add_entity(span: Span, type: str) -> Json:
        own = {"id": f"{whole.id}-E{len(entities)}", **mention(span), "entity_type": type}
        entities.append({**own, "mention_type": "UNK"})
        at.setdefault(span, own)
        return own

    carried: dict[str, Json] = {}
    for entity in document.continuous_entities(lose):
        carried.setdefault(entity.id, add_entity(entity.spans[0], entity.type))
    events = []
    for number, event in enumerate(tokens.events):
        arguments = []
        for argument in event.arguments:
            own = at.get(argument.span) or add_entity(argument.span, schema.roles[argument.role])
            found = mention(argument.span)
            arguments.append({"entity_id": own["id"], "role": argument.role, **found})
        events.append(
            {
                "id": f"{whole.id}-EV{number}",
                "event_type": event.type,
                "trigger": mention(event.trigger),
                "arguments": arguments,
                **({"attributes": dict(event.attributes)} if event.attributes else {}),
            }
        )
    if more or (row.id, row.text) != (whole.id, whole.text):
        keys = {textee.LISTING: document.listing()}
    else:
        keys = other_keys(dict(row.extra), textee.KEYS)
        for _ in textee.KEYS & row.extra.keys():
            lose("extra key left out, because the format uses its name")
    return {
        "doc_id": whole.document,
        "wnd_id": whole.id,
        "text": whole.text,
        "lang": "zh" if _HAN.search(whole.text) else "en",
        "tokens": tokens.words,
        "sentence_starts": [tokens.of(span).start for span, _ in document.rows],
        "entity_mentions": entities,
        "relation_mentions": [*_relations(document, whole.id, carried, lose)],
        "event_mentions": events,
        **keys,
    }


def _relations(
    document: Assembled, name: str, entities: dict[str, Json], lose: Lose
) -> Iterator[Json]:
    for number, relation in enumerate(document.relations):
        if not relation.roles or not all(member in entities for member in relation.members):
            lose("coreference or relation of events left out, because the format has neither")
            continue
        ends = [
            {"entity_id": end["id"], "text": end["text"], "role": _ENDS.get(role, role)}
            for end, role in zip(
                map(entities.__getitem__, relation.members), relation.roles, strict=True
            )
        ]
        yield {"id": f"{name}-R{number}", "relation_type": relation.type, "arguments": ends}
