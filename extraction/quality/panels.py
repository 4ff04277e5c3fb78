"""Agreement where any number of people have labelled the same sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations, combinations_with_replacement, product
from math import comb
from typing import NamedTuple, TypedDict

from extraction.events import Event, same_events
from extraction.quality.feedback import likeness
from extraction.quality.intervals import Estimate, Overlap
from extraction.scoring import Counts, score

Events = tuple[Event, ...]


class Reading(NamedTuple):
    """One answer to a sentence, and everyone who gave it."""

    events: Events
    people: list[str]


class PairAgreement(TypedDict):
    first: str
    second: str
    sentences: int  # that both answered
    same: int
    # Pairwise F1. None: neither marked anything of the kind.
    triggers: Estimate | None
    arguments: Estimate | None
    events: Estimate | None


class _Comparison(NamedTuple):
    same: bool
    counts: tuple[tuple[int, int], ...]  # shared and total, of triggers, arguments and events


def readings_of(answers: Iterable[tuple[str, Events]]) -> list[Reading]:
    """Group a sentence's equal answers, the commonest first."""
    readings: list[Reading] = []
    for person, events in answers:
        if equal := next((each for each in readings if same_events(each.events, events)), None):
            equal.people.append(person)
        else:
            readings.append(Reading(events, [person]))
    return sorted(readings, key=lambda reading: -len(reading.people))


def disagreement(readings: Sequence[Reading]) -> float | None:
    """One less the mean likeness of two people's answers. None with fewer than two."""
    pairs = comb(sum(len(each.people) for each in readings), 2)
    apart = sum(
        len(one.people) * len(other.people) * (1 - likeness(one.events, other.events))
        for one, other in combinations(readings, 2)
    )
    return apart / pairs if pairs else None


def pair_agreements(sentences: Iterable[Sequence[Reading]]) -> list[PairAgreement]:
    """For each two people who share a sentence, with those who agree least first."""
    by_pair: dict[tuple[str, str], Counter[_Comparison]] = defaultdict(Counter)
    for readings in sentences:
        for one, other in combinations_with_replacement(readings, 2):
            compared = _compare(one.events, other.events)
            pairs = (
                combinations(one.people, 2) if one is other else product(one.people, other.people)
            )
            for a, b in pairs:
                by_pair[min(a, b), max(a, b)][compared] += 1
    found = [_agreement(*pair, compared) for pair, compared in sorted(by_pair.items())]
    return sorted(found, key=lambda pair: pair["events"]["value"] if pair["events"] else 1)


def _compare(one: Events, other: Events) -> _Comparison:
    scores = score([(one, other)])
    kinds = scores["trigger_cls"], scores["argument_cls"], Counts.of(set(one), set(other))
    counts = tuple((each.correct, each.gold + each.predicted) for each in kinds)
    return _Comparison(same_events(one, other), counts)


def _agreement(first: str, second: str, compared: Counter[_Comparison]) -> PairAgreement:
    def f1(kind: int) -> Estimate | None:
        overlaps = (Overlap.of(*each.counts[kind], times) for each, times in compared.items())
        return reduce(Overlap.plus, overlaps).f1()

    return {
        "first": first,
        "second": second,
        "sentences": compared.total(),
        "same": sum(times for each, times in compared.items() if each.same),
        "triggers": f1(0),
        "arguments": f1(1),
        "events": f1(2),
    }
