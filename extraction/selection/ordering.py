"""Rank waiting sentences by how much a label would teach the model for the effort it takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.selection.features import Coverage, Features, stem

SHORTLIST = 2000  # the highest-priority sentences, which are also reordered for diversity

ARGUMENT_WEIGHT = 0.7
RARE_TYPE_WEIGHT = 1.0
NEW_WORD_WEIGHT = 10.0
RAREST = 2.0  # limits the bonus of a type that has next to no labels
EFFORT_POWER = 0.15  # at 1, fragments that teach little would fill the queue
ALIKE = 0.5  # the cosine from which choosing one sentence lowers the priority of another
# Numbers of labels between which the order gives way to a random one. Hard sentences teach most
# at first. Later they only cost more, and the model needs ordinary ones as well.
GIVES_WAY = (350, 750)
RANDOM_REASON = "drawn at random, since choosing has stopped paying"

Floats = NDArray[np.float64]


class Ranked(NamedTuple):
    position: int  # among the sentences
    priority: float
    reason: str


def prioritise(sentences: Sequence[Features], coverage: Coverage) -> list[Ranked]:
    """Give each sentence a priority of its own, so that chunks can be ranked independently."""
    table = _Table(sentences, coverage)
    parts = table.parts()
    return [table.choice(position, parts) for position in range(len(sentences))]


def diversify(sentences: Sequence[Features], coverage: Coverage) -> list[Ranked]:
    """Order greedily, counting each chosen sentence as labelled before choosing the next."""
    if not sentences:
        return []
    table = _Table(sentences, coverage)
    vectors = np.stack([each.vector for each in sentences])
    vectors = vectors - vectors.mean(0)  # an encoder's vectors all lean the same way
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    unlike = np.clip((1 - vectors @ vectors.T) / (1 - ALIKE), 0, 1)
    waiting = np.ones(len(sentences), bool)
    chosen = []
    for _ in sentences:
        parts = table.parts()
        best = int(np.where(waiting, table.priorities(parts), -1).argmax())
        chosen.append(table.choice(best, parts))
        waiting[best] = False
        table.count_as_labelled(best, unlike[best])
    return chosen


def order(sentences: Sequence[Features], coverage: Coverage) -> list[Ranked]:
    """Rank a whole queue at once. A project takes the same two steps one chunk at a time."""
    alone = sorted(prioritise(sentences, coverage), key=lambda choice: -choice.priority)
    places = [choice.position for choice in alone[:SHORTLIST]]
    head = diversify([sentences[place] for place in places], coverage)
    return [*(c._replace(position=places[c.position]) for c in head), *alone[SHORTLIST:]]


class _Table:
    """The sentences' features as arrays. n: sentences, m: possible triggers"""

    def __init__(self, sentences: Sequence[Features], coverage: Coverage) -> None:
        self.triggers = [trigger for each in sentences for trigger in each.triggers]
        self.owner = np.repeat(
            np.arange(len(sentences)), [len(p.triggers) for p in sentences]
        )  # [m]
        self.chance = np.array([trigger.chance for trigger in self.triggers])
        types, self.type = np.unique(
            [trigger.type for trigger in self.triggers], return_inverse=True
        )
        words, self.word = np.unique(
            [stem(trigger.word) for trigger in self.triggers], return_inverse=True
        )
        self.usual = sum(coverage.types.values()) / len(coverage.types)
        self.type_counts = np.array([coverage.types.get(t, self.usual) for t in types], float)
        self.word_counts = np.array([coverage.words[word] for word in words], float)
        self.trigger_errors = np.array([each.trigger_errors for each in sentences])  # [n]
        self.argument_errors = np.array([each.argument_errors for each in sentences])
        self.cost = np.array([each.effort for each in sentences]) ** EFFORT_POWER
        self.uncovered = np.ones(len(sentences))
        self.types = len(coverage.types)
        self.trust = float(np.interp(coverage.labels, GIVES_WAY, (1, 0)))
        # Priority over an exponential draw samples in proportion to priority (Kirsch et al., 2023).
        self.luck = -1 / np.log(np.clip([each.lot for each in sentences], 1e-9, 1 - 1e-9))

    def rarity(self) -> Floats:  # [m]
        rare = np.clip(np.sqrt((self.usual + 1) / (self.type_counts + 1)) - 1, 0, RAREST)
        return np.asarray(self.chance * rare[self.type])

    def novelty(self) -> Floats:  # [m]
        return np.asarray(self.chance / (1 + self.word_counts[self.word]))

    def parts(self) -> Floats:  # [4, n]
        size = len(self.cost)
        parts = [
            self.uncovered * self.trigger_errors,
            self.uncovered * self.argument_errors * ARGUMENT_WEIGHT,
            np.bincount(self.owner, self.rarity(), size) * RARE_TYPE_WEIGHT,
            np.bincount(self.owner, self.novelty(), size) * NEW_WORD_WEIGHT,
        ]
        return np.asarray(np.stack(parts) / self.cost)

    def priorities(self, parts: Floats, which: int | slice = slice(None)) -> Floats:  # [n]
        gains = parts[:, which].sum(0)
        return np.asarray(gains**self.trust * self.luck[which] ** (1 - self.trust))

    def count_as_labelled(self, position: int, unlike: Floats) -> None:
        own = self.owner == position
        np.add.at(self.type_counts, self.type[own], self.chance[own])
        np.add.at(self.word_counts, self.word[own], 1)
        self.usual += self.chance[own].sum() / self.types
        self.uncovered = np.minimum(self.uncovered, unlike)

    def choice(self, position: int, parts: Floats) -> Ranked:
        own, priority = parts[:, position], float(self.priorities(parts, position))
        if not self.trust:
            return Ranked(position, priority, RANDOM_REASON)
        main = [part for part in np.argsort(-own)[:2] if own[part] >= max(0.25 * own.sum(), 0.05)]
        reasons = [self._reason(position, int(part)) for part in main]
        return Ranked(position, priority, "; ".join(reasons) or "little left to learn")

    def _reason(self, position: int, part: int) -> str:
        if part < 2:
            return f"the model is unsure of its {('triggers', 'arguments')[part]}"
        values = self.rarity() if part == 2 else self.novelty()
        trigger = self.triggers[int(np.where(self.owner == position, values, -1).argmax())]
        if part == 2:
            return f"it may hold the rare type {trigger.type}"
        return f"few labels have the word “{trigger.word[:30]}”"
