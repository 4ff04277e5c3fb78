"""From candidates to events, with a measure of how unsure the model is."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from extraction.events import Argument, Event
from extraction.prediction.calibration import Calibration
from extraction.prediction.candidates import Candidate, Findings
from extraction.validation import MAX_ARGUMENTS, MAX_EVENTS

RULED_OUT = -3.0  # log-odds below which a span is not suggested, however strong its rivals
FAINTEST = 0.1  # the confidence from which a trigger that falls short is a near miss
MOST_NEAR_MISSES = 2  # more would take longer to read than to mark by hand


@dataclass(frozen=True, eq=False)
class Prediction:
    events: tuple[Event, ...]
    # The chance that some trigger, or some argument of these events, is wrong or missing.
    trigger_doubt: float
    argument_doubt: float
    vector: NDArray[np.float32]  # the text's mean word, of length 1; zeros for an empty text
    near_misses: tuple[Event, ...] = ()  # likeliest first


@dataclass(frozen=True)
class Decoder:
    triggers: Calibration
    arguments: Calibration

    @property
    def worth(self) -> float:
        """The log-odds from which a trigger may be suggested, and so needs its arguments."""
        least = self.triggers.least_logit
        return min(least, RULED_OUT) if self.triggers.pooled else least

    def __call__(self, found: Findings) -> Prediction:
        triggers = chosen(found.triggers, self.triggers, MAX_EVENTS)
        arguments = [chosen(each.arguments, self.arguments, MAX_ARGUMENTS) for each in triggers]
        candidates = [argument for each in triggers for argument in each.arguments]
        return Prediction(
            tuple(map(self._event, triggers, arguments)),
            _doubt(found.triggers, triggers, self.triggers),
            _doubt(candidates, chain.from_iterable(arguments), self.arguments),
            found.vector / np.float32(np.linalg.norm(found.vector) or 1),
        )

    def near_misses(self, found: Findings) -> tuple[Event, ...]:
        """The likeliest events that are not suggested, on words that no suggestion has."""
        shown = [each.span for each in chosen(found.triggers, self.triggers, MAX_EVENTS)]
        least = self.triggers.logit(FAINTEST)
        near = [
            each
            for each in found.triggers
            if not each.beaten and each.logit >= least and not any(map(each.span.overlaps, shown))
        ]
        return tuple(
            self._event(each, chosen(each.arguments, self.arguments, MAX_ARGUMENTS))
            for each in sorted(near, key=lambda each: -each.logit)[:MOST_NEAR_MISSES]
        )

    def _event(self, trigger: Candidate, fillers: list[Candidate]) -> Event:
        arguments = tuple(
            Argument(each.name, each.span, self.arguments.confidence(each.logit))
            for each in fillers
        )
        return Event(trigger.name, trigger.span, arguments, self.triggers.confidence(trigger.logit))


def chosen(candidates: list[Candidate], calibration: Calibration, limit: int) -> list[Candidate]:
    """In the order of the text."""
    least = calibration.least_logit
    good = [each for each in candidates if not each.beaten and each.logit >= least]
    if calibration.pooled:
        good += _best_of_rivals(candidates, {each.name for each in good}, calibration)
    good.sort(key=lambda each: -each.logit)
    return sorted(good[:limit], key=lambda each: (each.span, each.name))


def _best_of_rivals(
    candidates: list[Candidate], settled: set[str], calibration: Calibration
) -> Iterator[Candidate]:
    """A model can be sure of an event, yet split its belief over several words for the trigger."""
    for name in sorted({each.name for each in candidates} - settled):
        rivals = [each for each in candidates if each.name == name]
        belief = sum(calibration.confidence(each.logit) for each in rivals)
        near = [each for each in rivals if not each.beaten and each.logit >= RULED_OUT]
        if near and belief >= calibration.threshold:
            yield max(near, key=lambda each: each.logit)


def _doubt(
    candidates: list[Candidate], suggested: Iterable[Candidate], calibration: Calibration
) -> float:
    shown = set(map(id, suggested))
    chances = ((each, calibration.confidence(each.logit)) for each in candidates)
    return 1.0 - math.prod(p if id(c) in shown else 1 - p for c, p in chances)
