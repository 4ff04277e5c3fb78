"""Index the words of a labelled sentence, and turn a search into the words to look up.

A phrase is a run of words at consecutive positions. In Chinese each character is a word, and the
particles that inflect a verb or noun take no position, so 开枪 also finds 开了一枪.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from extraction.events import Event, Span
from extraction.screening.inflection import dictionary_form, forms
from extraction.words import word_spans

LONGEST_WORD = 40
LONGEST_TRIGGER = 100
MOST_WORDS = 12  # in a search, or in a trigger that is ranked

_PARTICLES = frozenset("了着们們")
_DETERMINERS = frozenset(["the", "a", "an", "his", "her", "its", "their"])
_HAN = regex.compile(r"\p{Han}")
_BETWEEN_HAN = regex.compile(r"(?<=\p{Han}) (?=\p{Han})")


class Token(NamedTuple):
    word: str  # without case, width or Unicode form
    span: Span
    position: int
    is_particle: bool  # it shares the position of the word that it inflects


class Use(NamedTuple):
    position: int
    word: str
    type: str  # empty: not marked
    role: str  # empty: the trigger
    before: str
    after: str
    trigger: str = ""  # this and the rest are for the first word of a trigger
    role_before: str = ""
    role_after: str = ""


class Phrase(NamedTuple):
    """The spellings of each word. The marks on the word at `anchor` count as the phrase's."""

    spellings: tuple[tuple[str, ...], ...]
    anchor: int


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for span in word_spans(text):
        word, last = _plain(text[span.start : span.end]), tokens[-1] if tokens else None
        if last is None:
            tokens.append(Token(word, span, 0, False))
            continue
        inflects = word in _PARTICLES or (word == "一" and last.word == "了")
        is_particle = inflects and bool(_HAN.match(last.word))
        tokens.append(Token(word, span, last.position + (not is_particle), is_particle))
    return tokens


def uses_of(text: str, events: Sequence[Event]) -> set[Use]:
    """Each way in which each word is marked, or else that it is not."""
    tokens = tokens_of(text)
    words = ["", *(token.word for token in tokens if not token.is_particle), ""]

    def use(token: Token, type: str = "", role: str = "", *more: str) -> Use:
        at = token.position
        return Use(at, token.word, type, role, words[at], words[at + 2], *more)

    uses: dict[tuple[int, str, str, str], Use] = {}
    for event in events:
        for role, span in (("", event.trigger), *((a.role, a.span) for a in event.arguments)):
            inside = [token for token in tokens if token.span.overlaps(span)]
            for token in inside:
                more = _about_trigger(event, inside) if not role and token is inside[0] else ()
                found = use(token, event.type, role, *more)
                uses.setdefault(found[:4], found)
    marked = {key[:2] for key in uses}
    unmarked = (use(token) for token in tokens if (token.position, token.word) not in marked)
    return {each for each in (*uses.values(), *unmarked) if _is_word(each.word)}


def phrase_of(search: str) -> Phrase | None:
    """None if the search holds no word. Punctuation inside it stands for any one mark or word."""
    words = [token.word for token in tokens_of(search) if not token.is_particle]
    places = [place for place, word in enumerate(words) if _is_word(word)]
    if not places:
        return None
    words = words[places[0] : places[-1] + 1]
    spellings = tuple(tuple(sorted(forms(word))) if _is_word(word) else () for word in words)
    own = (at for at, word in enumerate(words) if _is_word(word) and word not in _DETERMINERS)
    return Phrase(spellings, next(own, 0))


@lru_cache(maxsize=50_000)
def anchors_of(trigger: str) -> tuple[str, ...]:
    """The spellings of a trigger's first word: a change to their uses may change its score."""
    phrase = phrase_of(trigger)
    return phrase.spellings[phrase.anchor] if phrase else ()


def distinct_triggers(triggers: Iterable[str]) -> Iterator[str]:
    """Leave out those that share uses with an earlier one, as "shot" does with "shoot"."""
    seen: set[tuple[str, str]] = set()
    for trigger in triggers:
        first, *_ = tokens_of(trigger)
        own = {(word, trigger[first.span.end :]) for word in forms(first.word)}
        if seen.isdisjoint(own):
            seen |= own
            yield trigger


def span_at(tokens: Sequence[Token], first: int, last: int) -> Span:
    """From the word at one position to that at another, with their particles."""
    inside = [token.span for token in tokens if first <= token.position <= last]
    return Span(inside[0].start, inside[-1].end)


def _about_trigger(event: Event, inside: Sequence[Token]) -> tuple[str, str, str]:
    first, *rest = [token.word for token in inside if not token.is_particle] or [inside[0].word]
    trigger = _BETWEEN_HAN.sub("", " ".join([dictionary_form(first), *rest]))
    earlier = [(a.span.end, a.role) for a in event.arguments if a.span.end <= event.trigger.start]
    later = [(a.span.start, a.role) for a in event.arguments if a.span.start >= event.trigger.end]
    return (
        trigger if len(trigger) <= LONGEST_TRIGGER and len(rest) < MOST_WORDS else "",
        max(earlier, default=(0, ""))[1],
        min(later, default=(0, ""))[1],
    )


@lru_cache(maxsize=50_000)
def _plain(word: str) -> str:
    folded = unicodedata.normalize("NFKC", word).casefold()  # which may part letters from accents
    return unicodedata.normalize("NFKC", folded)[:LONGEST_WORD]


def _is_word(word: str) -> bool:
    return word[:1].isalnum()
