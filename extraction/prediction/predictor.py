"""The interface of anything that finds events in text. Importing it does not load torch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from extraction.events import Event
from extraction.schema import Schema


@dataclass(frozen=True, eq=False)
class Prediction:
    """The events found in one text. A predictor that knows no more leaves the other fields out."""

    events: tuple[Event, ...]
    # The probability that some trigger, or some argument of these events, is wrong or missing.
    trigger_uncertainty: float = 0.0
    argument_uncertainty: float = 0.0
    # The mean of the text's word vectors, scaled to length 1; zeros for an empty text.
    vector: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))
    near_misses: tuple[Event, ...] = ()  # likeliest first

    # The Python API also promises these two names.
    trigger_doubt = property(lambda self: self.trigger_uncertainty)
    argument_doubt = property(lambda self: self.argument_uncertainty)


class Predictor(Protocol):
    @property
    def schema(self) -> Schema:
        """The schema whose type and role names the predictions use."""

    def predict(self, texts: Iterable[str], *, near_misses: bool = False) -> Iterator[Prediction]:
        """Yield one prediction for each text, in order, with near misses if they are asked for."""
