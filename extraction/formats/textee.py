"""TextEE and OneIE: JSON Lines of tokens, entity mentions and event mentions."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import regex

from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Sentence, Span
from extraction.formats.entries import Context, Entry, check_marked, cut_document, other_keys
from extraction.formats.records import json_line, need, objects, strings, write_lines
from extraction.formats.report import Lose, Report
from extraction.formats.tokens import Tokens, align
from extraction.schema import Schema

_MENTIONS = {"entity_mentions", "relation_mentions", "event_mentions"}
_LAYOUT = {"tokens", "sentence", "sentences", "sentence_starts", "pieces", "token_lens", "lang"}
# With DuEE's "event_list" among its other keys, a row would be detected as DuEE.
_KEYS = {"doc_id", "wnd_id", "sent_id", "event_list"} | _MENTIONS | _LAYOUT
_HAN = regex.compile(r"\p{Han}")


def read(record: Json, context: Context) -> Iterator[Entry]:
    need(record, "tokens", list)
    words = strings(record, "tokens")
    sentences = _sentences(record)
    given = " ".join(text for _, text in sentences) or record.get("text") or record.get("sentence")
    text = given if isinstance(given, str) else " ".join(words)
    if (spans := align(words, text)) is None:
        context.lose("text rebuilt from its tokens, because the two differ")
        text = " ".join(words)
        spans = align(words, text) or []
    events = _events(record, text, spans, context.lose)
    for _ in objects(record, "relation_mentions"):
        context.lose("relation between entities left out")
    name = record.get("wnd_id") or record.get("sent_id") or record.get("id")
    shared = {**other_keys(record, _KEYS), "document": record.get("doc_id")}
    parts = _sentence_spans([size for size, _ in sentences], spans) or [Span(0, len(text))]
    for number, (start, end), own in cut_document(text, events, parts):
        key = f"{name or record.get('doc_id')}-{number}" if sentences else name
        raw = {**shared, "id": key, "text": text[start:end], "events": own}
        yield Entry(raw, settled="event_mentions" in record)


def write(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    records = (_record(sentence, schema, report.loser(sentence.id)) for sentence in sentences)
    write_lines(folder / f"{split}.json", map(json_line, records))


def _sentences(record: Json) -> list[tuple[int, str]]:
    """The size and text of each sentence of a whole document, as WikiEvents lays them out."""
    found = []
    for item in need(record, "sentences", list) if "sentences" in record else []:
        match item:
            case [list(tokens), str(text)]:
                found.append((len(tokens), text))
            case _:
                raise InputError("Each of 'sentences' must be a list of tokens and a text.")
    return found


def _sentence_spans(sizes: list[int], spans: list[Span]) -> list[Span]:
    edges = [0]
    for size in filter(None, sizes):
        edges.append(edges[-1] + size)
    if sizes and edges[-1] != len(spans):
        raise InputError(f"'sentences' hold {edges[-1]} tokens, but 'tokens' has {len(spans)}.")
    return [Span(spans[first].start, spans[after - 1].end) for first, after in pairwise(edges)]


def _events(record: Json, text: str, spans: list[Span], lose: Lose) -> list[Event]:
    marked = 0

    def locate(mention: Json) -> Span:
        nonlocal marked
        first, after = need(mention, "start", int), need(mention, "end", int)
        if not 0 <= first < after <= len(spans):
            raise InputError(f"The tokens {first}-{after} are not a span of {len(spans)} tokens.")
        span = Span(spans[first].start, spans[after - 1].end)
        check_marked(marked := marked + span.end - span.start, "The record's")
        cut, said = text[span.start : span.end], mention.get("text")
        if isinstance(said, str) and _letters(said) != _letters(cut):
            raise InputError(f"The tokens {first}-{after} are {cut!r}, but the text is {said!r}.")
        return span

    entities = {str(entity.get("id")): entity for entity in objects(record, "entity_mentions")}
    unused, events = set(entities), []
    for mention in objects(record, "event_mentions"):
        arguments = []
        for argument in objects(mention, "arguments"):
            key = str(argument.get("entity_id"))
            if "start" not in argument and key not in entities:
                raise InputError(f"An argument points to the unknown entity {key!r}.")
            unused.discard(key)
            span = locate(argument if "start" in argument else entities[key])
            arguments.append(Argument(need(argument, "role", str), span))
        trigger = locate(need(mention, "trigger", dict))
        events.append(Event(need(mention, "event_type", str), trigger, tuple(arguments)))
    for _ in unused:
        lose("entity left out, because it is in no event")
    return events


def _letters(text: str) -> str:
    """Tokenisers respell quotes and spaces, so a mention is checked by its letters alone."""
    return "".join(filter(str.isalnum, text)).casefold()


def _record(sentence: Sentence, schema: Schema, lose: Lose) -> Json:
    tokens = Tokens(sentence, lose)

    def mention(span: Span) -> Json:
        start, end = tokens.of(span)
        return {"text": sentence.text[span.start : span.end], "start": start, "end": end}

    entities: dict[Span, Json] = {}
    events = []
    for number, event in enumerate(tokens.events):
        arguments = []
        for argument in event.arguments:
            found = mention(argument.span)
            entity = {"id": f"{sentence.id}-E{len(entities)}", **found}
            entity["entity_type"] = schema.roles[argument.role]
            key = entities.setdefault(argument.span, entity)["id"]
            arguments.append({"entity_id": key, "role": argument.role, **found})
        events.append(
            {
                "id": f"{sentence.id}-EV{number}",
                "event_type": event.type,
                "trigger": mention(event.trigger),
                "arguments": arguments,
            }
        )
    for _ in _KEYS & sentence.extra.keys():
        lose("extra key left out, because the format uses its name")
    return {
        "doc_id": sentence.document,
        "wnd_id": sentence.id,
        "text": sentence.text,
        "lang": "zh" if _HAN.search(sentence.text) else "en",
        "tokens": tokens.words,
        "entity_mentions": list(entities.values()),
        "relation_mentions": [],
        "event_mentions": events,
        **other_keys(dict(sentence.extra), _KEYS),
    }
