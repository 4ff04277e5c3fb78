"""The features by which waiting sentences are ranked, and what the labels already cover."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.events import Sentence, Span
from extraction.prediction.predictor import Prediction
from extraction.schema import Schema
from extraction.screening.screen import Match
from extraction.selection.effort import CHANGE, SUBMIT
from extraction.words import word_spans

MATCH_CHANCE = 0.3  # that a template's match is a trigger, though the model passed it over
TRIGGER_ACTIONS = 3  # to put one wrong or missing trigger right, on average
WORDS_PER_ACTION = 4  # reading this many words takes about as long as one action
MAX_UNCERTAINTY = 0.98  # keeps one garbled sentence from outweighing everything

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


class PossibleTrigger(NamedTuple):
    """A word that a predictor or a template takes for a trigger, and the chance that it is one."""

    type: str
    word: str
    chance: float


@dataclass(frozen=True, eq=False)
class Features:
    """What the ranking needs to know about one waiting sentence."""

    # About how many of its triggers, and of its arguments, the model gets wrong.
    trigger_errors: float
    argument_errors: float
    effort: float  # to read it and correct its suggestions, in editor actions
    triggers: tuple[PossibleTrigger, ...]
    vector: NDArray[np.float32]
    lot: float = 0.5  # from 0 to 1, drawn by the text: its place in a random order


def features_of(
    text: str, prediction: Prediction, matches: Iterable[Match], schema: Schema
) -> Features:
    events = prediction.events
    triggers = [
        PossibleTrigger(e.type, _first_word(text, e.trigger), e.confidence or 1.0) for e in events
    ]
    covered = [event.trigger for event in events]
    for match in matches:
        span = Span(match.start, match.end)
        if not any(span.overlaps(other) for other in covered):
            triggers.append(PossibleTrigger(match.type, _first_word(text, span), MATCH_CHANCE))
            covered.append(span)
    trigger_errors = -math.log(1 - min(prediction.trigger_uncertainty, MAX_UNCERTAINTY))
    argument_errors = -math.log(1 - min(prediction.argument_uncertainty, MAX_UNCERTAINTY))
    corrections = TRIGGER_ACTIONS * trigger_errors + CHANGE * argument_errors
    return Features(
        trigger_errors,
        argument_errors,
        SUBMIT + corrections + len(list(word_spans(text))) / WORDS_PER_ACTION,
        tuple(triggers),
        prediction.vector,
        zlib.crc32(text.encode()) / 2**32,
    )


class Coverage:
    """How many labelled events each type has, and how many labelled sentences each word is in."""

    def __init__(self, schema: Schema, labelled: Iterable[Sentence]) -> None:
        self.types = dict.fromkeys(schema.event_types, 0)
        self.words: Counter[str] = Counter()
        self.labels = 0
        for sentence in labelled:
            self.labels += 1
            self.words.update({stem(sentence.text[a:b]) for a, b in word_spans(sentence.text)})
            for event in sentence.events:
                self.types[event.type] += 1


def stem(word: str) -> str:
    """A rough stem, enough to count "stumbles" and "STUMBLING" as one word."""
    return _ENDING.sub("", word.casefold())


def _first_word(text: str, span: Span) -> str:
    words = text[span.start : span.end]
    return next((words[start:end] for start, end in word_spans(words)), words)
