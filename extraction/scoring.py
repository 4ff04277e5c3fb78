"""Precision, recall and F1 over sets of events: for models and for agreement alike."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass

from extraction.errors import InputError
from extraction.events import Attribute, Event, Sentence, Span

Events = Collection[Event]

# The paper's four measures, and its fourth tied to the right trigger.
MEASURES: dict[str, Callable[[Events], set[Hashable]]] = {
    "trigger_id": lambda events: {e.trigger for e in events},
    "trigger_cls": lambda events: {(e.type, e.trigger) for e in events},
    "argument_id": lambda events: {(e.type, a.span) for e in events for a in e.arguments},
    "argument_cls": lambda events: {(e.type, a) for e in events for a in e.arguments},
    "argument_attached": lambda events: {
        (e.type, e.trigger, a) for e in events for a in e.arguments
    },
}


@dataclass(frozen=True, slots=True)
class Counts:
    """The counts behind precision, recall and F1. They add up over sentences."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @classmethod
    def of(cls, gold: set[Hashable], predicted: set[Hashable]) -> "Counts":
        return cls(len(gold & predicted), len(predicted), len(gold))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0

    def to_json(self) -> dict[str, float]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "correct": self.correct,
            "predicted": self.predicted,
            "gold": self.gold,
        }


Scores = dict[str, Counts]


def score(pairs: Iterable[tuple[Events, Events]]) -> Scores:
    """Score (gold, predicted) events, one pair for each sentence.

    The measures of attributes are there only if some event has a value other than the default.
    """
    totals = dict.fromkeys(MEASURES, Counts())
    for gold, predicted in pairs:
        if gold or predicted:
            for name, items in MEASURES.items():
                totals[name] += Counts.of(items(gold), items(predicted))
            wanted, found = attribute_items(gold), attribute_items(predicted)
            if wanted or found:
                own = {
                    "attribute_cls": Counts.of(set(wanted), set(found)),
                    "attribute_given_trigger": Counts.of(
                        set(attribute_items(gold, predicted)), set(attribute_items(predicted, gold))
                    ),
                }
                totals |= {name: totals.get(name, Counts()) + own[name] for name in own}
    return totals


def attribute_items(
    events: Events, shared_with: Events | None = None
) -> set[tuple[str, Attribute, Span]]:
    """Each value other than a default, with its event's type and trigger.

    `shared_with` keeps only the events whose type and trigger it has too.
    """
    items = {(e.type, value, e.trigger) for e in events for value in e.attributes or ()}
    if shared_with is None or not items:
        return items
    shared = {(e.type, e.trigger) for e in shared_with}
    return {item for item in items if (item[0], item[2]) in shared}


def score_sentences(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Scores:
    """Pair sentences by id. A gold sentence with no prediction counts as missed."""
    wanted, given = _by_id(gold, "gold"), _by_id(predicted, "predicted")
    for key, sentence in given.items():
        if key not in wanted:
            raise InputError(f"The predicted sentence {key!r} is not among the gold sentences.")
        if sentence.text != wanted[key].text:
            raise InputError(f"The sentence {key!r} has different text in the two files.")
    return score((s.events, given[key].events if key in given else ()) for key, s in wanted.items())


def combined_f1(scores: Scores) -> float:
    """Trigger F1 plus argument F1, from 0 to 2. It chooses among epochs, decoders and models."""
    return scores["trigger_cls"].f1 + scores["argument_cls"].f1


def scores_to_json(scores: Scores) -> dict[str, dict[str, float]]:
    return {name: counts.to_json() for name, counts in scores.items()}


def _by_id(sentences: Iterable[Sentence], side: str) -> dict[str, Sentence]:
    found: dict[str, Sentence] = {}
    for sentence in sentences:
        if found.setdefault(sentence.id, sentence) is not sentence:
            raise InputError(f"Two {side} sentences have the id {sentence.id!r}.")
    return found
