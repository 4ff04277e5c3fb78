"""Turn template matches into hints: events with a type and a trigger, but no arguments."""

from collections.abc import Iterable

from extraction.events import Event, Span
from extraction.screening.inflection import is_verb
from extraction.screening.screen import Match
from extraction.words import word_spans

MOST_HINTS = 4
_AUXILIARIES = frozenset(("be", "am", "is", "are", "was", "were", "been", "being"))


def template_hints(text: str, matches: Iterable[Match]) -> tuple[Event, ...]:
    """One hint for each word that a match points to, in the order of the text.

    Where matches of two types point to one word, the longer says more about it, and wins.
    """
    hints: list[Event] = []
    for match in sorted(matches, key=lambda match: match.start - match.end):
        trigger = _trigger(text, match)
        if not any(trigger.overlaps(hint.trigger) for hint in hints):
            hints.append(Event(match.type, trigger))
    return tuple(sorted(hints, key=lambda hint: hint.trigger)[:MOST_HINTS])


def _trigger(text: str, match: Match) -> Span:
    """The match's first English verb, other than a name or "be"; or else the whole match."""
    words = text[match.start : match.end]
    spans = [Span(match.start + start, match.start + end) for start, end in word_spans(words)]
    verbs = [
        span
        for span in spans
        if is_verb(word := text[span.start : span.end].lower()) and word not in _AUXILIARIES
    ]
    plain = [span for span in verbs if not text[span.start : span.end].istitle() or not span.start]
    return next(iter(plain or verbs), Span(match.start, match.end))
