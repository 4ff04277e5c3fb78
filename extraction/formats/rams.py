"""RAMS: a few tokenised sentences around one event, with inclusive token offsets."""

import re
from collections.abc import Iterator

from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Span
from extraction.formats.documents import Document
from extraction.formats.entries import Context, Entry, other_keys
from extraction.formats.records import need
from extraction.formats.tokens import TokenText

_KEYS = {"doc_key", "sentences", "evt_triggers", "ent_spans", "gold_evt_links"}
_KEYS |= {"rel_triggers", "gold_rel_links"}
_ROLE_NUMBER = re.compile(r"^evt\d+arg\d+")  # as in evt089arg01victim


def read(record: Json, context: Context) -> Iterator[Entry]:
    tokens = TokenText([(words, None) for words in need(record, "sentences", list)], context.lose)
    arguments: dict[Span, list[Argument]] = {}
    for link in need(record, "gold_evt_links", list) if "gold_evt_links" in record else ():
        match link:
            case [[int(a), int(b)], [int(first), int(last)], str(role)]:
                argument = Argument(_ROLE_NUMBER.sub("", role), tokens.span(first, last + 1))
                arguments.setdefault(tokens.span(a, b + 1), []).append(argument)
            case _:
                raise InputError("Each of 'gold_evt_links' must be a trigger, a span and a role.")
    events = []
    for trigger in need(record, "evt_triggers", list):
        match trigger:
            case [int(first), int(last), [[str(type), *_], *_]]:
                span = tokens.span(first, last + 1)
                events.append(Event(type, span, tuple(arguments.get(span, ()))))
            case _:
                raise InputError("Each of 'evt_triggers' must be two offsets and a list of types.")
    if arguments.keys() - {event.trigger for event in events}:
        raise InputError("One of 'gold_evt_links' starts at no trigger.")
    name = context.name(record.get("doc_key"))
    # Nobody looked for events in the other sentences, so they must not become "no event".
    document = Document(name, tokens.text, tokens.sentences, events, exhaustive=not events)
    shared = {**other_keys(record, _KEYS), "document": name}
    yield from document.entries(shared, context.lose, settled=bool(events))
