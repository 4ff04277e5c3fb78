"""Figures taken from a learning curve, whose points are (labels, F1)."""

import math
import statistics
from collections.abc import Sequence
from itertools import pairwise

Curve = Sequence[tuple[float, float]]

WORTHWHILE = 0.01  # F1 for each doubling of the labels
FEWEST_POINTS = 3


def gain_per_doubling(curve: Curve) -> float | None:
    """The slope over the last doubling of the labels, or None until there has been one."""
    points = sorted(dict(curve).items())
    earlier = [n for n, (labels, _) in enumerate(points) if 2 * labels <= points[-1][0]]
    if not earlier or len(points) < FEWEST_POINTS:
        return None
    recent = points[min(earlier[-1], len(points) - FEWEST_POINTS) :]
    doublings = [math.log2(labels) for labels, _ in recent]
    return statistics.linear_regression(doublings, [f1 for _, f1 in recent]).slope


def cost_to_reach(curve: Curve, target: float) -> float | None:
    """The cost at which the curve first reaches `target`, interpolated between its points."""
    if curve and curve[0][1] >= target:
        return curve[0][0]
    for (before, low), (after, high) in pairwise(curve):
        if high >= target:
            return before + (after - before) * (target - low) / (high - low)
    return None
