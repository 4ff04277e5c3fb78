"""Count where two answers to one sentence agree, by type, role and attribute."""

from collections import Counter
from collections.abc import Set
from typing import Any

from extraction.events import Attribute, Span
from extraction.scoring import Events, attribute_items

# A type; a role, an attribute's value, or blank for the trigger; shared items; both sides' items.
Part = tuple[str, str | Attribute, int, int]


def agreement_parts(one: Events, other: Events) -> list[Part]:
    """Triggers count as in `trigger_cls`, and arguments as in `argument_cls`.

    Values count only on events that both marked, as in `attribute_given_trigger`.
    """
    first, second = (
        {(e.type, "", e.trigger) for e in events}
        | {(e.type, a.role, a.span) for e in events for a in e.arguments}
        for events in (one, other)
    )
    values = attribute_items(one, other), attribute_items(other, one)
    return [*_counted(first, second), *_counted(*values)]


def _counted(first: Set[tuple[str, Any, Span]], second: Set[tuple[str, Any, Span]]) -> list[Part]:
    shared = Counter(item[:2] for item in first & second)
    total = Counter(item[:2] for item in (*first, *second))
    return [(*names, shared[names], total[names]) for names in sorted(total)]
