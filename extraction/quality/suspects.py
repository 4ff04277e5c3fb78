"""How likely a label is to be wrong, going by a model that did not train on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.events import Argument, Event, Sentence, Span
from extraction.quality.feedback import quoted

FAINT = 0.01  # the least confidence that still counts as a reading
# A model overlooks things far more often than it confidently makes them up.
UNSEEN_WEIGHT = 0.3
PLAUSIBLE = 0.135  # the confidence in a label from which it speaks against a rival reading


class Suspicion(NamedTuple):
    score: float  # from 0 to 1; it orders sentences, and is no probability
    reason: str


def suspicion(sentence: Sentence, readings: Iterable[Event]) -> Suspicion:
    """The gravest point on which the label and the model's readings, with confidences, differ."""
    read = {(event.type, event.trigger): event for event in readings}
    return max(_doubts(sentence, read), default=Suspicion(0, ""))


def _sure(item: Event | Argument | None) -> float:
    return (item.confidence or 0) if item else 0


def _doubts(sentence: Sentence, read: dict[tuple[str, Span], Event]) -> Iterator[Suspicion]:
    text = sentence.text
    labelled = {(event.type, event.trigger): event for event in sentence.events}
    for key, event in labelled.items():
        name = f"{event.type} on {quoted(text, event.trigger)}"
        yield Suspicion(UNSEEN_WEIGHT * (1 - _sure(read.get(key))), f"does not find {name}")
        if key in read:
            given = [a for e in sentence.events if (e.type, e.trigger) == key for a in e.arguments]
            yield from _argument_doubts(given, read[key], text)
    pooled = _pooled(read.values(), but={event.type for event in sentence.events})
    for key, event in read.items():
        if key not in labelled:
            rivals = [k for k, e in labelled.items() if e.trigger.overlaps(event.trigger)]
            standing = max((_sure(read.get(rival)) for rival in rivals), default=None)
            name = f"{event.type} on {quoted(text, event.trigger)}"
            yield Suspicion(_weigh(pooled.get(key, _sure(event)), standing), f"finds {name}")


def _pooled(readings: Iterable[Event], *, but: set[str]) -> dict[tuple[str, Span], float]:
    """A model sure of a type may split its belief over several triggers. The best takes it all."""
    by_type = defaultdict(list)
    for event in readings:
        if event.type not in but:
            by_type[event.type].append(event)
    return {
        (name, max(own, key=_sure).trigger): sum(map(_sure, own)) for name, own in by_type.items()
    }


def _weigh(sure: float, standing: float | None) -> float:
    """A reading that the label lacks, against the model's confidence in the label's rival to it."""
    sure = min(sure, 1 - FAINT)
    if standing is None:
        return sure
    if standing >= sure:
        return 0
    odds: float = sure / (1 - sure) * (PLAUSIBLE / max(standing, FAINT)) ** 0.5
    return odds / (1 + odds)


def _argument_doubts(given: list[Argument], event: Event, text: str) -> Iterator[Suspicion]:
    read = {argument: _sure(argument) for argument in event.arguments}

    def name(argument: Argument) -> str:
        return (
            f"{quoted(text, argument.span)} as the {argument.role} of {quoted(text, event.trigger)}"
        )

    for argument in given:
        unseen = 1 - read.get(argument, 0)
        yield Suspicion(UNSEEN_WEIGHT * unseen, f"does not find {name(argument)}")
    for argument, sure in read.items():
        if argument not in given:
            rivals = [a for a in given if a.role == argument.role or a.span.overlaps(argument.span)]
            standing = min((read.get(rival, 0) for rival in rivals), default=None)
            yield Suspicion(_weigh(sure, standing), f"finds {name(argument)}")
