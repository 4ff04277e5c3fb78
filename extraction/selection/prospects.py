"""What is known of a waiting sentence, and what the accepted labels cover already."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.events import Sentence, Span
from extraction.schema import Schema
from extraction.screening.screen import Match
from extraction.selection.effort import editor_actions
from extraction.words import word_spans

if TYPE_CHECKING:
    from extraction.prediction.decoding import Prediction

MATCH_CHANCE = 0.3  # that a template's match is a trigger, though the model passed it over
WORDS_PER_ACTION = 4  # reading this many words takes about as long as one action
SUREST_MISTAKE = 0.98  # keeps one garbled sentence from outweighing everything

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


class Cue(NamedTuple):
    """A word that may be a trigger."""

    type: str
    word: str
    chance: float


@dataclass(frozen=True, eq=False)
class Prospect:
    # About how many of its triggers, and of its arguments, the model gets wrong.
    trigger_errors: float
    argument_errors: float
    effort: float  # in editor actions
    cues: tuple[Cue, ...]
    vector: NDArray[np.float32]


def prospect(
    text: str, prediction: "Prediction", matches: Iterable[Match], schema: Schema
) -> Prospect:
    events = prediction.events
    cues = [Cue(e.type, _first_word(text, e.trigger), e.confidence or 1.0) for e in events]
    covered = [event.trigger for event in events]
    for match in matches:
        span = Span(match.start, match.end)
        if not any(span.overlaps(other) for other in covered):
            cues.append(Cue(match.type, _first_word(text, span), MATCH_CHANCE))
            covered.append(span)
    return Prospect(
        -math.log(1 - min(prediction.trigger_doubt, SUREST_MISTAKE)),
        -math.log(1 - min(prediction.argument_doubt, SUREST_MISTAKE)),
        editor_actions(events, (), schema) + len(list(word_spans(text))) / WORDS_PER_ACTION,
        tuple(cues),
        prediction.vector,
    )


class Coverage:
    """How many labelled events each type has, and how many labelled sentences each word is in."""

    def __init__(self, schema: Schema, labelled: Iterable[Sentence]) -> None:
        self.types = dict.fromkeys(schema.event_types, 0)
        self.words: Counter[str] = Counter()
        for sentence in labelled:
            self.words.update({stem(sentence.text[a:b]) for a, b in word_spans(sentence.text)})
            for event in sentence.events:
                self.types[event.type] += 1


def stem(word: str) -> str:
    """Rough, but enough to count "stumbles" and "STUMBLING" as one word."""
    return _ENDING.sub("", word.casefold())


def _first_word(text: str, span: Span) -> str:
    words = text[span.start : span.end]
    return next((words[start:end] for start, end in word_spans(words)), words)
