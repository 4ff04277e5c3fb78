"""Stand in for an imperfect labeller, such as an LLM, by planting mistakes in true labels.

Planted mistakes are independent of each other. A real labeller's are not, and so teach worse.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from extraction.events import Event, Sentence, Span
from extraction.schema import Schema
from extraction.words import word_spans


def with_noise(
    sentences: Sequence[Sentence], schema: Schema, noise: float, seed: int
) -> list[Sentence]:
    """Miss, mistype or invent `noise` of the events; miss or misplace as many arguments."""
    rng, types = random.Random(seed), list(schema.event_types)

    def spoilt(event: Event, words: list[Span]) -> Event:
        name = rng.choice(types) if rng.random() < noise / 3 else event.type
        arguments = [
            replace(argument, span=misplaced(argument.span, words))
            if rng.random() < noise / 2
            else argument
            for argument in event.arguments
            if argument.role in schema.event_types[name] and rng.random() >= noise / 2
        ]
        return Event(name, event.trigger, tuple(dict.fromkeys(arguments)))

    def misplaced(span: Span, words: list[Span]) -> Span:
        """With the word before it, such as an article, or else on any word."""
        before = [word for word in words if word.end <= span.start]
        return Span(before[-1].start, span.end) if before else rng.choice(words)

    taught = []
    for sentence in sentences:
        words = word_spans(sentence.text)
        events = [spoilt(e, words) for e in sentence.events if rng.random() >= noise / 3]
        if rng.random() < noise / 3:
            events.append(Event(rng.choice(types), rng.choice(words)))
        taught.append(replace(sentence, events=tuple(events)))
    return taught
