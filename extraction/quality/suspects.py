"""Score how likely a label is to be wrong, using a model that did not train on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.events import Argument, Event, Sentence, Span
from extraction.quality.feedback import quoted

MIN_CONFIDENCE = 0.01  # predictions below this confidence are ignored
# A model overlooks things far more often than it confidently makes them up.
MISSED_WEIGHT = 0.3
PLAUSIBLE = 0.135  # from this confidence, a label counts against a rival prediction


class Suspicion(NamedTuple):
    score: float  # from 0 to 1; it orders sentences, and is no probability
    reason: str


def suspicion(sentence: Sentence, predicted: Iterable[Event]) -> Suspicion:
    """The strongest disagreement between the label and the model's predicted events."""
    read = {(event.type, event.trigger): event for event in predicted}
    return max(_suspicions(sentence, read), default=Suspicion(0, ""))


def _confidence(item: Event | Argument | None) -> float:
    return (item.confidence or 0) if item else 0


def _suspicions(sentence: Sentence, read: dict[tuple[str, Span], Event]) -> Iterator[Suspicion]:
    text = sentence.text
    labelled = {(event.type, event.trigger): event for event in sentence.events}
    for key, event in labelled.items():
        name = f"{event.type} on {quoted(text, event.trigger)}"
        yield Suspicion(MISSED_WEIGHT * (1 - _confidence(read.get(key))), f"does not find {name}")
        if key in read:
            given = [a for e in sentence.events if (e.type, e.trigger) == key for a in e.arguments]
            yield from _argument_suspicions(given, read[key], text)
    pooled = _pooled(read.values(), but={event.type for event in sentence.events})
    for key, event in read.items():
        if key not in labelled:
            rivals = [k for k, e in labelled.items() if e.trigger.overlaps(event.trigger)]
            rival_confidence = max((_confidence(read.get(rival)) for rival in rivals), default=None)
            name = f"{event.type} on {quoted(text, event.trigger)}"
            yield Suspicion(
                _weigh(pooled.get(key, _confidence(event)), rival_confidence), f"finds {name}"
            )


def _pooled(predicted: Iterable[Event], *, but: set[str]) -> dict[tuple[str, Span], float]:
    """Give each type's best trigger the summed confidence of all that type's triggers."""
    by_type = defaultdict(list)
    for event in predicted:
        if event.type not in but:
            by_type[event.type].append(event)
    return {
        (name, max(own, key=_confidence).trigger): sum(map(_confidence, own))
        for name, own in by_type.items()
    }


def _weigh(sure: float, rival_confidence: float | None) -> float:
    """Weigh a prediction that the label lacks against the confidence in the label's own span."""
    sure = min(sure, 1 - MIN_CONFIDENCE)
    if rival_confidence is None:
        return sure
    if rival_confidence >= sure:
        return 0
    odds: float = sure / (1 - sure) * (PLAUSIBLE / max(rival_confidence, MIN_CONFIDENCE)) ** 0.5
    return odds / (1 + odds)


def _argument_suspicions(given: list[Argument], event: Event, text: str) -> Iterator[Suspicion]:
    read = {argument: _confidence(argument) for argument in event.arguments}

    def name(argument: Argument) -> str:
        return (
            f"{quoted(text, argument.span)} as the {argument.role} of {quoted(text, event.trigger)}"
        )

    for argument in given:
        unseen = 1 - read.get(argument, 0)
        yield Suspicion(MISSED_WEIGHT * unseen, f"does not find {name(argument)}")
    for argument, sure in read.items():
        if argument not in given:
            rivals = [a for a in given if a.role == argument.role or a.span.overlaps(argument.span)]
            rival_confidence = min((read.get(rival, 0) for rival in rivals), default=None)
            yield Suspicion(_weigh(sure, rival_confidence), f"finds {name(argument)}")
