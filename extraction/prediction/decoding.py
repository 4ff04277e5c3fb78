"""From candidates to events, with a measure of how unsure the model is."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from extraction.events import Argument, Event
from extraction.prediction.calibration import Calibration
from extraction.prediction.candidates import Candidate, Findings
from extraction.validation import MAX_ARGUMENTS, MAX_EVENTS


@dataclass(frozen=True, eq=False)
class Prediction:
    events: tuple[Event, ...]
    # The chance that some trigger, or some argument of these events, is wrong or missing.
    trigger_doubt: float
    argument_doubt: float
    vector: NDArray[np.float32]  # the text's mean word, of length 1; zeros for an empty text


@dataclass(frozen=True)
class Decoder:
    triggers: Calibration
    arguments: Calibration

    def __call__(self, found: Findings) -> Prediction:
        chosen = _chosen(found.triggers, self.triggers, MAX_EVENTS)
        return Prediction(
            tuple(map(self._event, chosen)),
            _doubt(found.triggers, self.triggers),
            _doubt((a for trigger in chosen for a in trigger.arguments), self.arguments),
            found.vector / np.float32(np.linalg.norm(found.vector) or 1),
        )

    def _event(self, trigger: Candidate) -> Event:
        arguments = tuple(
            Argument(argument.name, argument.span, self.arguments.confidence(argument.logit))
            for argument in _chosen(trigger.arguments, self.arguments, MAX_ARGUMENTS)
        )
        return Event(trigger.name, trigger.span, arguments, self.triggers.confidence(trigger.logit))


def _chosen(candidates: list[Candidate], calibration: Calibration, limit: int) -> list[Candidate]:
    """In the order of the text."""
    least = calibration.least_logit
    good = [each for each in candidates if not each.beaten and each.logit >= least]
    good.sort(key=lambda each: -each.logit)
    return sorted(good[:limit], key=lambda each: (each.span, each.name))


def _doubt(candidates: Iterable[Candidate], calibration: Calibration) -> float:
    least = calibration.least_logit
    chances = ((each, calibration.confidence(each.logit)) for each in candidates)
    return 1.0 - math.prod(1 - p if c.beaten or c.logit < least else p for c, p in chances)
