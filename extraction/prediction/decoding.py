"""Turn scored spans into events, with a measure of the model's uncertainty."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from extraction.events import Argument, Event
from extraction.prediction.calibration import Calibration
from extraction.prediction.predictor import Prediction
from extraction.prediction.spans import ScoredSpan, TextSpans
from extraction.validation import MAX_ARGUMENTS, MAX_EVENTS

RULED_OUT = -3.0  # log-odds below which a span is not suggested, however strong its rivals
NEAR_MISS_CONFIDENCE = 0.1  # the confidence from which a trigger that falls short is a near miss
MOST_NEAR_MISSES = 2  # more would take longer to read than to mark by hand


@dataclass(frozen=True)
class Decoder:
    """Applies the calibrated thresholds for triggers and for arguments."""

    triggers: Calibration
    arguments: Calibration

    @property
    def min_trigger_logit(self) -> float:
        """The log-odds from which a trigger may be suggested, and so needs its arguments."""
        least = self.triggers.least_logit
        return min(least, RULED_OUT) if self.triggers.pooled else least

    def __call__(self, found: TextSpans) -> Prediction:
        triggers = chosen(found.triggers, self.triggers, MAX_EVENTS)
        arguments = [chosen(each.arguments, self.arguments, MAX_ARGUMENTS) for each in triggers]
        candidates = [argument for each in triggers for argument in each.arguments]
        return Prediction(
            tuple(map(self._event, triggers, arguments)),
            _uncertainty(found.triggers, triggers, self.triggers),
            _uncertainty(candidates, chain.from_iterable(arguments), self.arguments),
            found.vector / np.float32(np.linalg.norm(found.vector) or 1),
        )

    def near_misses(self, found: TextSpans) -> tuple[Event, ...]:
        """The likeliest events that are not suggested, on words that no suggestion has."""
        shown = [each.span for each in chosen(found.triggers, self.triggers, MAX_EVENTS)]
        least = self.triggers.logit(NEAR_MISS_CONFIDENCE)
        near = [
            each
            for each in found.triggers
            if not each.suppressed
            and each.logit >= least
            and not any(map(each.span.overlaps, shown))
        ]
        return tuple(
            self._event(each, chosen(each.arguments, self.arguments, MAX_ARGUMENTS))
            for each in sorted(near, key=lambda each: -each.logit)[:MOST_NEAR_MISSES]
        )

    def _event(self, trigger: ScoredSpan, fillers: list[ScoredSpan]) -> Event:
        arguments = tuple(
            Argument(each.name, each.span, self.arguments.confidence(each.logit))
            for each in fillers
        )
        event = Event(
            trigger.name, trigger.span, arguments, self.triggers.confidence(trigger.logit)
        )
        return event.with_attributes(dict(trigger.attributes)) if trigger.attributes else event


def chosen(candidates: list[ScoredSpan], calibration: Calibration, limit: int) -> list[ScoredSpan]:
    """The spans that reach the threshold, at most `limit` of them, in the order of the text."""
    least = calibration.least_logit
    good = [each for each in candidates if not each.suppressed and each.logit >= least]
    if calibration.pooled:
        good += _best_of_rivals(candidates, {each.name for each in good}, calibration)
    good.sort(key=lambda each: -each.logit)
    return sorted(good[:limit], key=lambda each: (each.span, each.name))


def _best_of_rivals(
    candidates: list[ScoredSpan], settled: set[str], calibration: Calibration
) -> Iterator[ScoredSpan]:
    """Yield each label's best span if the confidences of all its spans add up to the threshold.

    A model can be sure of an event, yet split its probability over several possible triggers.
    """
    for name in sorted({each.name for each in candidates} - settled):
        rivals = [each for each in candidates if each.name == name]
        belief = sum(calibration.confidence(each.logit) for each in rivals)
        near = [each for each in rivals if not each.suppressed and each.logit >= RULED_OUT]
        if near and belief >= calibration.threshold:
            yield max(near, key=lambda each: each.logit)


def _uncertainty(
    candidates: list[ScoredSpan], suggested: Iterable[ScoredSpan], calibration: Calibration
) -> float:
    shown = set(map(id, suggested))
    chances = ((each, calibration.confidence(each.logit)) for each in candidates)
    return 1.0 - math.prod(p if id(c) in shown else 1 - p for c, p in chances)
