"""The hyperparameters of one training run."""

import math
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    rate: float
    encoder_rate: float = 0.0  # 0 freezes the encoder
    optimiser: Literal["adamw", "adagrad"] = "adamw"
    schedule: Literal["linear", "cosine", "steady"] = "linear"
    warm_up: float = 0.08  # of the run
    decay: float = 0.01
    hidden_share: float = 0.0  # of the words, which are masked at random
    # The share of the run for which the lowest layer learns. Those above it go on for longer.
    lowest_span: float = 1.0
    patience: int | None = None  # epochs without a better dev score, after which training stops

    def rate_share(self, step: int, steps: int, span: float = 1.0) -> float:
        """The share of a learning rate to use, for weights that learn for `span` of the run."""
        if self.schedule == "steady":
            return 1.0
        rise = (step + 1) / max(self.warm_up * steps, 1)
        fall = min(max((span - step / steps) / (span - self.warm_up), 0), 1)
        return min(rise, fall if self.schedule == "linear" else math.sin(fall * math.pi / 2) ** 2)
