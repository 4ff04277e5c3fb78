"""Estimate how many events the templates catch, from samples of their hits and of the rest."""

import random
from typing import NamedTuple

_DRAWS = 2000


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def value(self) -> float:
        return self.part / self.whole

    def draw(self, generator: random.Random) -> float:
        """A plausible true share, under Jeffreys' prior."""
        return generator.betavariate(self.part + 0.5, self.whole - self.part + 0.5)


class Stratum(NamedTuple):
    """Sentences that are sampled alike: the hits, or the rest."""

    size: int
    passed: Share  # of those judged at all, the ones that the filter did not discard
    positive: Share  # of those with an accepted label, the ones that hold the event

    def expected(self) -> float:
        if not self.positive.whole:
            return 0
        return self.size * self.passed.value * self.positive.value

    def draw(self, generator: random.Random) -> float:
        discards = self.passed.part < self.passed.whole
        passed = self.passed.draw(generator) if discards else 1
        return self.size * passed * self.positive.draw(generator)

    @property
    def known(self) -> bool:
        return not self.size or self.positive.whole > 0 or self.passed.whole > self.passed.part == 0


class Recall(NamedTuple):
    estimate: float
    low: float
    high: float


def estimate_recall(hits: Stratum, rest: Stratum) -> Recall | None:
    """The share of positives that are hits, with a 95% interval. None until both can tell."""
    caught, missed = hits.expected(), rest.expected()
    if not (hits.known and rest.known and caught + missed):
        return None
    generator = random.Random(0)
    pairs = ((hits.draw(generator), rest.draw(generator)) for _ in range(_DRAWS))
    draws = sorted(found / (found + lost) for found, lost in pairs)
    estimate, tail = caught / (caught + missed), _DRAWS // 40
    return Recall(estimate, min(draws[tail], estimate), max(draws[-tail - 1], estimate))
