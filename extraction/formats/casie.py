"""CASIE: one article a file, with its events grouped in hoppers of the same event."""

from collections.abc import Iterator

from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Span
from extraction.formats.documents import Document, sentences_in
from extraction.formats.entries import Context, Entry, other_keys
from extraction.formats.records import need, objects
from extraction.formats.spellings import attributes_in
from extraction.formats.standoff import UNTYPED, Entity

DRIFT = 5  # characters by which an offset may miss its own words


def read(record: Json, context: Context) -> Iterator[Entry]:
    text = need(record, "content", str)
    name = context.stem if context.number == 1 else context.name()
    document, entities = Document(name, text, sentences_in(text)), dict[tuple[str, Span], None]()
    labels = need(record, "cyberevent", dict) if "cyberevent" in record else {}
    for hopper in objects(labels, "hopper"):
        events = []
        for event in objects(hopper, "events"):
            arguments = []
            for argument in objects(event, "argument"):
                span = _span(argument, text, context)
                arguments.append(Argument(need(need(argument, "role", dict), "type", str), span))
                entities[str(argument.get("type") or UNTYPED), span] = None
                if argument.get("external_reference"):
                    context.lose("entity's link to a knowledge base left out")
            trigger = _span(need(event, "nugget", dict), text, context)
            made = Event(need(event, "subtype", str), trigger, tuple(arguments))
            events.append(made.with_attributes(attributes_in(event)))
        document.add_coreferent(events)
    document.entities += (Entity(f"T{n}", t, (s,)) for n, (t, s) in enumerate(entities, 1))
    shared = {**other_keys(record, {"content", "cyberevent"}), "document": name}
    yield from document.entries(shared, context.lose)


def _span(label: Json, text: str, context: Context) -> Span:
    start, end = need(label, "startOffset", int), need(label, "endOffset", int)
    words = label.get("text")
    if not isinstance(words, str) or text[start:end] == words:
        return Span(start, end)
    for at in sorted(range(max(start - DRIFT, 0), start + DRIFT + 1), key=lambda n: abs(n - start)):
        if text.startswith(words, at):
            context.lose("span moved by a few characters, to where its words are")
            return Span(at, at + len(words))
    raise InputError(f"The offsets {start}-{end} cut {text[start:end]!r}, not {words!r}.")
