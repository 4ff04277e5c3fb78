"""Count where two answers to one sentence agree, by type and role."""

from collections import Counter

from extraction.scoring import Events

Part = tuple[str, str, int, int]  # type, role (blank: the trigger), shared items, both sides' items


def agreement_parts(one: Events, other: Events) -> list[Part]:
    """Triggers count as in `trigger_cls`, and arguments as in `argument_cls`."""
    first, second = (
        {(e.type, "", e.trigger) for e in events}
        | {(e.type, a.role, a.span) for e in events for a in e.arguments}
        for events in (one, other)
    )
    shared = Counter(item[:2] for item in first & second)
    total = Counter(item[:2] for item in (*first, *second))
    return [(*names, shared[names], total[names]) for names in sorted(total)]
