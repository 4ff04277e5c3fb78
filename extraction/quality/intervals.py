"""Shares, pairwise F1 and a chance-corrected agreement, each with a 95% interval."""

from math import sqrt
from typing import NamedTuple, TypedDict

_Z = 1.959964


class Estimate(TypedDict):
    value: float
    low: float
    high: float


def wilson(share: float, trials: float) -> Estimate:
    """Wilson's score interval, which keeps a width when the share is 0 or 1."""
    spread = _Z**2 / trials
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return {
        "value": share,
        "low": min(share, max(middle - half, 0)),
        "high": max(share, min(middle + half, 1)),
    }


def share_of(part: int, whole: int) -> Estimate | None:
    return wilson(part / whole, whole) if whole else None


class Overlap(NamedTuple):
    """Sums over sentences of the items that two answers share, and of the items in both together.

    Items of one sentence stand or fall together, so the interval needs the products too.
    """

    sentences: int = 0  # with any item
    shared: int = 0
    total: int = 0
    shared_shared: int = 0
    shared_total: int = 0
    total_total: int = 0

    @classmethod
    def of(cls, shared: int, total: int, times: int = 1) -> "Overlap":
        sums = (total > 0, shared, total, shared**2, shared * total, total**2)
        return cls(*(times * value for value in sums))

    def plus(self, other: "Overlap") -> "Overlap":
        return Overlap(*map(int.__add__, self, other))

    def f1(self) -> Estimate | None:
        """Pairwise F1, with Wilson's interval at the sample size that its variance implies."""
        if not self.total:
            return None
        f1 = 2 * self.shared / self.total
        squares = 4 * self.shared_shared - 4 * f1 * self.shared_total + f1**2 * self.total_total
        if squares < 1e-9:
            return wilson(f1, self.sentences)
        return wilson(f1, min(f1 * (1 - f1) * self.total**2 / squares, self.total - self.shared))


def presence_alpha(neither: int, one: int, both: int) -> Estimate | None:
    """Krippendorff's alpha for "has an event", from how many of each pair said so.

    Unlike Cohen's kappa it needs no fixed pair of people. None: everyone always said the same.
    """
    pairs = neither + one + both
    yes, no = 2 * both + one, 2 * neither + one
    if not yes or not no:
        return None
    by_chance = yes * no / (pairs * (2 * pairs - 1))
    differ = wilson(one / pairs, pairs)
    # The chance of differing is taken as known, which errs on the wide side.
    value, low, high = (1 - d / by_chance for d in (differ["value"], differ["high"], differ["low"]))
    return {"value": value, "low": max(low, -1), "high": high}
