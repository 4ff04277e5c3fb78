"""Turn log-odds into confidences that match how often such a span is right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

PULL = 2.0  # regularises towards no change, so that a tiny dev set cannot mislead


@dataclass(frozen=True)
class Calibration:
    """Platt scaling, and the confidence from which a span is suggested."""

    scale: float = 1.0
    shift: float = 0.0
    threshold: float = 0.5
    pooled: bool = False  # whether rival spans for one label may reach the threshold together

    def __post_init__(self) -> None:
        numbers = (self.scale, self.shift, self.threshold)
        finite = all(isinstance(n, int | float) and math.isfinite(n) for n in numbers)
        if not (finite and self.scale > 0 and 0 < self.threshold < 1):
            raise ValueError("a calibration needs numbers, and a threshold between 0 and 1")

    def confidence(self, logit: float) -> float:
        return 0.5 + 0.5 * math.tanh((self.scale * logit + self.shift) / 2)

    def logit(self, confidence: float) -> float:
        return (math.log(confidence / (1 - confidence)) - self.shift) / self.scale

    @property
    def least_logit(self) -> float:
        return self.logit(self.threshold)

    @classmethod
    def fit(cls, outcomes: Sequence[tuple[float, bool]], gold: int) -> "Calibration":
        """Fit to each span's log-odds and whether it was right. `gold` counts the true spans."""
        if not outcomes:
            return cls()
        logits, right = np.array(sorted(outcomes, reverse=True), dtype=float).T
        inputs = np.stack([logits, np.ones_like(logits)], 1)
        weights = np.zeros(2)  # from here Newton's method does not overshoot
        for _ in range(25):
            chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
            slope = inputs.T @ (chances - right) + PULL * (weights - (1, 0))
            curve = (inputs.T * chances * (1 - chances)) @ inputs + PULL * np.eye(2)
            weights -= np.linalg.solve(curve, slope)
        # With true chances, F1 peaks at a threshold of half the peak (Lipton et al., 2014).
        # That is steadier on a small dev set than the threshold that happens to score best.
        peak = (2 * right.cumsum() / (np.arange(1, len(right) + 1) + gold)).max()
        return cls(max(float(weights[0]), 0.05), float(weights[1]), max(float(peak) / 2, 0.25))
