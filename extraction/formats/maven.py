"""MAVEN: a document's tokenised sentences, and events that each have several triggers."""

from collections.abc import Iterator

from extraction.errors import InputError
from extraction.events import Event, Json
from extraction.formats.documents import Document
from extraction.formats.entries import Context, Entry, other_keys
from extraction.formats.records import objects
from extraction.formats.spellings import attributes_in
from extraction.formats.tokens import TokenText

_KEYS = {"content", "negative_triggers", "candidates"}


def read(record: Json, context: Context) -> Iterator[Entry]:
    content = objects(record, "content")
    tokens = TokenText([(s.get("tokens"), s.get("sentence")) for s in content], context.lose)
    document = Document(context.name(record.get("id")), tokens.text, tokens.sentences)
    for event in objects(record, "events"):
        mentions = []
        for mention in objects(event, "mention"):
            match event.get("type"), mention:
                case str(type), {"sent_id": int(sentence), "offset": [int(first), int(after)]}:
                    span = tokens.span(first, after, mention.get("trigger_word"), sentence)
                    mentions.append(Event(type, span).with_attributes(attributes_in(mention)))
                case _:
                    raise InputError("An event needs a type, and each mention sent_id and offset.")
        document.add_coreferent(mentions)
    shared = {**other_keys(record, _KEYS), "document": document.name}
    yield from document.entries(shared, context.lose, settled="events" in record)
