"""Turn what an LLM wrote into events. Whatever breaks the schema is dropped and counted."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from extraction.errors import InputError
from extraction.events import Argument, Event, Json, Span, events_to_stored
from extraction.quotes import Aligner, AmbiguousQuoteError, NotInTextError
from extraction.schema import Schema
from extraction.validation import parse_events

# Why a whole answer is of no use.
REFUSED = "refused"
TRUNCATED = "cut short"
MALFORMED = "not in the form asked for"
NO_ANSWER = "not given"

# A server that does not enforce the format may let a model think aloud, or fence its JSON.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\s*\Z", re.DOTALL)


@dataclass(frozen=True)
class Answer:
    """An LLM's events for one text. With a `failure` there are none, which is not "no event"."""

    events: tuple[Event, ...] = ()
    dropped: Mapping[str, int] = field(default_factory=dict)  # parts, by the reason
    failure: str = ""


def read_answer(content: str, text: str, schema: Schema) -> Answer:
    try:
        raw = json.loads(_WRAPPING.sub("", content))["events"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return Answer(failure=MALFORMED)
    if not isinstance(raw, list):
        return Answer(failure=MALFORMED)
    reader = _Reader(text, schema)
    events = dict.fromkeys(filter(None, map(reader.event, raw)))
    try:
        return Answer(parse_events(events_to_stored(events), text, schema), dict(reader.dropped))
    except InputError:  # it is past the limits for one sentence
        return Answer(failure=MALFORMED)


class _Reader:
    """The reasons that it counts are fixed phrases: none quotes the LLM or the text."""

    def __init__(self, text: str, schema: Schema) -> None:
        self.aligner, self.schema = Aligner(text), schema
        self.dropped = Counter[str]()

    def event(self, raw: object) -> Event | None:
        if not isinstance(raw, dict) or not isinstance(given := raw.get("arguments") or [], list):
            self.dropped["event not in the form asked for"] += 1
        elif not isinstance(name := raw.get("type"), str) or name not in self.schema.event_types:
            self.dropped["event of an unknown type"] += 1
        elif trigger := self._span(raw.get("trigger"), "trigger"):
            arguments = filter(None, (self._argument(each, name) for each in given))
            event = Event(name, trigger).with_arguments(arguments)
            return event.with_attributes(self._attributes(raw.get("attributes"), name))
        return None

    def _argument(self, raw: object, type: str) -> Argument | None:
        if not isinstance(raw, dict) or raw.get("role") not in self.schema.event_types[type]:
            self.dropped["argument in a role that its type lacks"] += 1
        elif span := self._span(raw, "argument"):
            return Argument(raw["role"], span)
        return None

    def _span(self, raw: object, part: str) -> Span | None:
        quote: Json = raw if isinstance(raw, dict) else {"text": raw}
        if not isinstance(words := quote.get("text"), str):
            self.dropped[f"{part} not in the form asked for"] += 1
            return None
        # Models count badly, so the count is heeded only where there is a choice.
        number = quote.get("occurrence") if len(self.aligner.occurrences(words)) > 1 else None
        try:
            return self.aligner.locate(words, number if type(number) is int else None)
        except NotInTextError:
            self.dropped[f"{part} not in the sentence"] += 1
        except AmbiguousQuoteError:
            self.dropped[f"{part} that fits several places"] += 1
        return None

    def _attributes(self, raw: object, type: str) -> dict[str, str]:
        own, kept = self.schema.attributes_of(type), {}
        for name, value in raw.items() if isinstance(raw, dict) else ():
            if value in own.get(name, ())[1:]:
                kept[name] = value
            elif value not in self.schema.attributes.get(name, ())[:1]:
                self.dropped["attribute that its type lacks"] += 1
        return kept
