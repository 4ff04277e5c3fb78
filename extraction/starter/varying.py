"""Make the starter's tidy lines more like a real script's: other names, and longer sentences."""

import random
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from extraction.events import Event, Sentence, Span
from extraction.schema import movie_schema

RENAMED_SHARE, JOINED_SHARE = 0.6, 0.35
LINKS = (", and ", ", and ", " and ", " as ", " as ", " -- ", " - ", ", while ", ", but ", "; ")
# Scripts call minor characters by a description, which the guidelines treat as a whole name.
LOOKS = (
    "Young Old Fat Thin Bald Bearded Blond Big Little Second Third Head Masked Scarred Drunk "
    "Nervous Russian French Mexican Night Desk Chief Lead Skinny Older Female"
)
CALLINGS = (
    "Man Woman Guard Cop Clerk Nurse Thug Soldier Officer Waiter Driver Kid Girl Priest Sailor "
    "Doctor Pilot Gunman Lady Deputy Porter Technician Rider Stranger"
)
TITLES = "Mr. Mrs. Dr. Miss Captain Lt. Sergeant Aunt Uncle Father Agent Detective Lord Professor"
_CAPITALISED = re.compile(r"(?<![\w-])[A-Z][a-z]+(?![\w-])")
_WORD = re.compile(r"\w+")


def varied(sentences: Sequence[Sentence], seed: str) -> list[Sentence]:
    """The same events in new text. Some sentences are joined in pairs, so there are fewer."""
    rng = random.Random(seed)
    common = {word for s in sentences for word in _WORD.findall(s.text) if word.islower()}
    names = _names(sentences, common)
    waiting = [
        _renamed(each, names, rng) if rng.random() < RENAMED_SHARE else each
        for each in rng.sample(sentences, len(sentences))
    ]
    made = []
    while waiting:
        sentence = waiting.pop()
        if waiting and re.search(r"[a-z]\.$", sentence.text) and rng.random() < JOINED_SHARE:
            sentence = _joined(sentence, waiting.pop(), rng.choice(LINKS), common)
        made.append(sentence)
    return made


def _names(sentences: Sequence[Sentence], common: Collection[str]) -> list[str]:
    concepts = movie_schema().roles
    people = {
        s.text[slice(*a.span)]
        for s in sentences
        for event in s.events
        for a in event.arguments
        if concepts[a.role] == "person"
    }
    return sorted(p for p in people if _CAPITALISED.fullmatch(p) and p.lower() not in common)


def _renamed(sentence: Sentence, names: Sequence[str], rng: random.Random) -> Sentence:
    text, events = sentence.text, sentence.events
    chosen: dict[str, tuple[str, str]] = {}
    for match in reversed(list(_CAPITALISED.finditer(text))):
        start, end = match.span()
        before, after = text[:start], text[end:]
        # A name next to another capital, or after an article, is part of something longer.
        part = re.search(r"(?:[A-Z][\w.]*|\b(?:the|a|an)) $", before) or re.match(" [A-Z]", after)
        if match[0] in names and not part:
            article, name = chosen.setdefault(match[0], _new_name(names, rng))
            article = article if start else article.capitalize()
            text = before + article + name + after
            events = _moved(events, _replacing(Span(start, end), len(article), len(name)))
    return replace(sentence, text=text, events=events)


def _new_name(names: Sequence[str], rng: random.Random) -> tuple[str, str]:
    """An article, which no span includes, and a name."""
    first, last = rng.choice(names), rng.choice(names)
    forms = [
        ("", first),
        ("", f"{first} {last}"),
        ("", f"{rng.choice(TITLES.split())} {last}"),
        ("", f"{first}-{last}"),
        ("the ", f"{rng.choice(LOOKS.split())} {rng.choice(CALLINGS.split())}"),
    ]
    ((article, name),) = rng.choices(forms, (12, 2, 2, 1, 3))
    return article, name.upper() if rng.random() < 0.2 else name


def _replacing(old: Span, article: int, name: int) -> Callable[[Span], Span]:
    growth = article + name - (old.end - old.start)

    def move(span: Span) -> Span:
        start = span.start + (growth if span.start > old.start else 0)
        end = span.end + (growth if span.end >= old.end else 0)
        return Span(start + (article if span.start == old.start else 0), end)

    return move


def _joined(first: Sentence, second: Sentence, link: str, common: Collection[str]) -> Sentence:
    opening, rest = first.text[:-1] + link, second.text
    if (word := _WORD.match(rest)) and word[0].istitle() and word[0].lower() in common:
        rest = rest[0].lower() + rest[1:]
    shift = len(opening)
    later = _moved(second.events, lambda span: Span(span.start + shift, span.end + shift))
    return replace(first, text=opening + rest, events=(*first.events, *later))


def _moved(events: Sequence[Event], move: Callable[[Span], Span]) -> tuple[Event, ...]:
    return tuple(
        replace(
            event,
            trigger=move(event.trigger),
            arguments=tuple(replace(a, span=move(a.span)) for a in event.arguments),
        )
        for event in events
    )
