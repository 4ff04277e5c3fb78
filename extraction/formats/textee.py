"""Read TextEE and OneIE: JSON Lines of tokens, entity mentions and event mentions."""

from collections.abc import Iterator
from itertools import pairwise

from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Span
from extraction.formats.documents import Document, sentences_in
from extraction.formats.entries import Context, Entry, other_keys
from extraction.formats.records import need, objects, strings
from extraction.formats.spellings import attributes_in
from extraction.formats.standoff import UNTYPED, Entity, Relation
from extraction.formats.tokens import TokenText

LISTING = "scenemark"  # the key under which our own export lists a document's rows
LONGEST_SENTENCE = 500  # characters; a longer window that marks no sentences is a paragraph
_MENTIONS = {"entity_mentions", "relation_mentions", "event_mentions"}
_LAYOUT = {"tokens", "sentence", "sentences", "sentence_starts", "pieces", "token_lens", "lang"}
# With DuEE's "event_list" among its other keys, a row would be detected as DuEE.
KEYS = {"doc_id", "wnd_id", "sent_id", "event_list", LISTING} | _MENTIONS | _LAYOUT


def read(record: Json, context: Context) -> Iterator[Entry]:
    need(record, "tokens", list)
    words, listed = strings(record, "tokens"), _listed_sentences(record)
    given = " ".join(text for _, text in listed) or record.get("text") or record.get("sentence")
    tokens = TokenText([(words, given)], context.lose)
    sentences = _sentences(record, [size for size, _ in listed], tokens)
    ids = (record.get(key) for key in ("wnd_id", "sent_id", "id"))
    name = context.name(*ids, record.get("doc_id") if listed else None)
    document = Document(name, tokens.text, sentences, whole=len(sentences) > 1)
    _add_mentions(document, record, tokens)
    if LISTING in record:
        document.restore_rows(need(record, LISTING, dict))
    if not document.whole:
        document.drop_implied_entities(context.schema)
    shared = {**other_keys(record, KEYS), "document": record.get("doc_id")}
    yield from document.entries(shared, context.lose, settled="event_mentions" in record)


def _listed_sentences(record: Json) -> list[tuple[int, str]]:
    """The size and text of each sentence of a whole document, as WikiEvents lays them out."""
    found = []
    for item in need(record, "sentences", list) if "sentences" in record else []:
        match item:
            case [list(tokens), str(text)]:
                found.append((len(tokens), text))
            case _:
                raise InputError("Each of 'sentences' must be a list of tokens and a text.")
    return found


def _sentences(record: Json, sizes: list[int], tokens: TokenText) -> list[Span]:
    edges, size = [0], len(tokens.spans)
    for each in filter(None, sizes):
        edges.append(edges[-1] + each)
    if sizes and edges[-1] != size:
        raise InputError(f"'sentences' hold {edges[-1]} tokens, but 'tokens' has {size}.")
    if not sizes and isinstance(starts := record.get("sentence_starts"), list):
        edges = sorted({0, size, *(n for n in starts if type(n) is int and 0 < n < size)})
    if len(edges) > 2:
        return [tokens.span(first, after) for first, after in pairwise(edges)]
    unmarked = record.keys().isdisjoint({"sentences", "sentence_starts", "sent_id"})
    if unmarked and len(tokens.text) > LONGEST_SENTENCE:
        return sentences_in(tokens.text)
    return [Span(0, len(tokens.text))]


def _add_mentions(document: Document, record: Json, tokens: TokenText) -> None:
    def locate(mention: Json) -> Span:
        first, after = need(mention, "start", int), need(mention, "end", int)
        return tokens.span(first, after, mention.get("text"))

    spans = {}
    for entity in objects(record, "entity_mentions"):
        key, type = str(entity.get("id")), str(entity.get("entity_type") or UNTYPED)
        spans[key] = locate(entity)
        document.entities.append(Entity(key, type, (spans[key],)))
    for mention in objects(record, "event_mentions"):
        arguments = []
        for argument in objects(mention, "arguments"):
            key = str(argument.get("entity_id"))
            if "start" not in argument and key not in spans:
                raise InputError(f"An argument points to the unknown entity {key!r}.")
            span = locate(argument) if "start" in argument else spans[key]
            arguments.append(Argument(need(argument, "role", str), span))
        trigger = locate(need(mention, "trigger", dict))
        event = Event(need(mention, "event_type", str), trigger, tuple(arguments))
        document.events.append(event.with_attributes(attributes_in(mention)))
    for relation in objects(record, "relation_mentions"):
        ends = objects(relation, "arguments")
        members, roles = (tuple(str(end.get(key)) for end in ends) for key in ("entity_id", "role"))
        document.relations.append(Relation(str(relation.get("relation_type")), members, roles))
