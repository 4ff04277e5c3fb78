"""Error analysis: a model's scores for each type and role, and the labels that it confuses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.events import Event, Span
from extraction.scoring import Counts, Events, score

Pairs = Sequence[tuple[Events, Events]]  # gold and predicted, for each sentence


class Confusion(NamedTuple):
    """One kind of mistake. The same name twice means the right label on slightly wrong words."""

    part: str  # "type" or "role"
    wanted: str | None  # None: nothing should be marked there
    found: str | None  # None: missed


def by_type(pairs: Pairs, measure: str) -> dict[str, Counts]:
    names = sorted({event.type for pair in pairs for events in pair for event in events})
    return {
        name: score(
            ([e for e in gold if e.type == name], [e for e in found if e.type == name])
            for gold, found in pairs
        )[measure]
        for name in names
    }


def by_role(pairs: Pairs) -> dict[str, Counts]:
    def only(role: str, events: Events) -> list[Event]:
        return [e.with_arguments(a for a in e.arguments if a.role == role) for e in events]

    names = {a.role for pair in pairs for events in pair for e in events for a in e.arguments}
    return {
        name: score((only(name, gold), only(name, found)) for gold, found in pairs)["argument_cls"]
        for name in sorted(names)
    }


def macro_f1(pairs: Pairs, measure: str) -> float:
    """The mean F1 over the event types that occur in the gold events."""
    own = [counts.f1 for counts in by_type(pairs, measure).values() if counts.gold]
    return sum(own) / len(own) if own else 0.0


def confusions(pairs: Pairs) -> Counter[Confusion]:
    """Count the mistakes. Roles are compared only under a right trigger, so each counts once."""
    counts: Counter[Confusion] = Counter()
    for gold, found in pairs:
        counts.update(_mistakes("type", *({(e.type, e.trigger) for e in s} for s in (gold, found))))
        by_trigger = {(event.type, event.trigger): event for event in found}
        for event in gold:
            if twin := by_trigger.get((event.type, event.trigger)):
                marks = ({(a.role, a.span) for a in e.arguments} for e in (event, twin))
                counts.update(_mistakes("role", *marks))
    return counts


def _mistakes(
    part: str, gold: set[tuple[str, Span]], found: set[tuple[str, Span]]
) -> Iterator[Confusion]:
    spare = sorted(found - gold)
    for name, span in sorted(gold - found):
        near = next((mark for mark in spare if span.overlaps(mark[1])), None)
        if near:
            spare.remove(near)
        yield Confusion(part, name, near[0] if near else None)
    yield from (Confusion(part, None, name) for name, _ in spare)
