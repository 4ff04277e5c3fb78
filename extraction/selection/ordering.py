"""Put waiting sentences in order, by what a label would teach for the effort that it takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.selection.prospects import Coverage, Prospect, stem

SHORTLIST = 2000  # the worthiest sentences, which are also weighed against one another

ARGUMENT_WEIGHT = 0.7
RARE_TYPE_WEIGHT = 1.0
NEW_WORD_WEIGHT = 10.0
RAREST = 2.0  # limits the bonus of a type that has next to no labels
EFFORT_POWER = 0.15  # at 1, fragments that teach little would fill the queue
ALIKE = 0.5  # the cosine from which a chosen sentence starts to answer another's doubt

Floats = NDArray[np.float64]


class Choice(NamedTuple):
    position: int  # among the prospects
    worth: float
    reason: str


def appraise(prospects: Sequence[Prospect], coverage: Coverage) -> list[Choice]:
    """Each sentence taken alone, so that parts of a corpus can be appraised apart."""
    table = _Table(prospects, coverage)
    parts = table.parts()
    return [table.choice(position, parts) for position in range(len(prospects))]


def diversify(prospects: Sequence[Prospect], coverage: Coverage) -> list[Choice]:
    """Best first, each counted as labelled before the next is chosen."""
    if not prospects:
        return []
    table = _Table(prospects, coverage)
    vectors = np.stack([each.vector for each in prospects])
    vectors = vectors - vectors.mean(0)  # an encoder's vectors all lean the same way
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    unlike = np.clip((1 - vectors @ vectors.T) / (1 - ALIKE), 0, 1)
    waiting = np.ones(len(prospects), bool)
    chosen = []
    for _ in prospects:
        parts = table.parts()
        best = int(np.where(waiting, parts.sum(0), -1).argmax())
        chosen.append(table.choice(best, parts))
        waiting[best] = False
        table.count_as_labelled(best, unlike[best])
    return chosen


def order(prospects: Sequence[Prospect], coverage: Coverage) -> list[Choice]:
    """The whole queue at once. A project takes the same two steps a chunk at a time."""
    alone = sorted(appraise(prospects, coverage), key=lambda choice: -choice.worth)
    places = [choice.position for choice in alone[:SHORTLIST]]
    head = diversify([prospects[place] for place in places], coverage)
    return [*(c._replace(position=places[c.position]) for c in head), *alone[SHORTLIST:]]


class _Table:
    """The prospects as arrays. n: sentences, m: cues"""

    def __init__(self, prospects: Sequence[Prospect], coverage: Coverage) -> None:
        self.cues = [cue for each in prospects for cue in each.cues]
        self.owner = np.repeat(np.arange(len(prospects)), [len(p.cues) for p in prospects])  # [m]
        self.chance = np.array([cue.chance for cue in self.cues])
        types, self.type = np.unique([cue.type for cue in self.cues], return_inverse=True)
        words, self.word = np.unique([stem(cue.word) for cue in self.cues], return_inverse=True)
        self.usual = sum(coverage.types.values()) / len(coverage.types)
        self.type_counts = np.array([coverage.types.get(t, self.usual) for t in types], float)
        self.word_counts = np.array([coverage.words[word] for word in words], float)
        self.trigger_errors = np.array([each.trigger_errors for each in prospects])  # [n]
        self.argument_errors = np.array([each.argument_errors for each in prospects])
        self.cost = np.array([each.effort for each in prospects]) ** EFFORT_POWER
        self.unanswered = np.ones(len(prospects))
        self.types = len(coverage.types)

    def rarity(self) -> Floats:  # [m]
        rare = np.clip(np.sqrt((self.usual + 1) / (self.type_counts + 1)) - 1, 0, RAREST)
        return np.asarray(self.chance * rare[self.type])

    def novelty(self) -> Floats:  # [m]
        return np.asarray(self.chance / (1 + self.word_counts[self.word]))

    def parts(self) -> Floats:  # [4, n]
        size = len(self.cost)
        parts = [
            self.unanswered * self.trigger_errors,
            self.unanswered * self.argument_errors * ARGUMENT_WEIGHT,
            np.bincount(self.owner, self.rarity(), size) * RARE_TYPE_WEIGHT,
            np.bincount(self.owner, self.novelty(), size) * NEW_WORD_WEIGHT,
        ]
        return np.asarray(np.stack(parts) / self.cost)

    def count_as_labelled(self, position: int, unlike: Floats) -> None:
        own = self.owner == position
        np.add.at(self.type_counts, self.type[own], self.chance[own])
        np.add.at(self.word_counts, self.word[own], 1)
        self.usual += self.chance[own].sum() / self.types
        self.unanswered = np.minimum(self.unanswered, unlike)

    def choice(self, position: int, parts: Floats) -> Choice:
        own = parts[:, position]
        main = [part for part in np.argsort(-own)[:2] if own[part] >= max(0.25 * own.sum(), 0.05)]
        reasons = [self._reason(position, int(part)) for part in main]
        return Choice(position, float(own.sum()), "; ".join(reasons) or "little left to learn")

    def _reason(self, position: int, part: int) -> str:
        if part < 2:
            return f"the model is unsure of its {('triggers', 'arguments')[part]}"
        values = self.rarity() if part == 2 else self.novelty()
        cue = self.cues[int(np.where(self.owner == position, values, -1).argmax())]
        if part == 2:
            return f"it may hold the rare type {cue.type}"
        return f"few labels have the word “{cue.word[:30]}”"
