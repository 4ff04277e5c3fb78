"""Link a film's events to its cast."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from extraction.characters import lexicon
from extraction.characters.cast import Cast, Edits
from extraction.characters.implied import Implier
from extraction.characters.mentions import Mention, Part, find_mentions, names_in
from extraction.characters.ranking import Link, Ranker, Settings
from extraction.characters.roles import person_roles
from extraction.characters.text import Element, passages_of
from extraction.events import MAX_CHARACTERS, Event, Span
from extraction.schema import Schema

MIN_CONFIDENCE = 0.3
CANDIDATES = 8


class Resolver:
    """Reads a whole script once. Places are an element's index, and offsets in its text."""

    def __init__(
        self,
        elements: Sequence[Element],
        edits: Edits | None = None,
        settings: Settings | None = None,
    ) -> None:
        self.elements = elements
        passages = list(passages_of(elements))
        self.cast = Cast(passages, edits or {})
        ranker = Ranker(find_mentions(passages, self.cast), self.cast, settings or Settings())
        in_cast = cache(self._in_cast)
        self.links = {
            mention: in_cast(link)
            for mention, link in ranker.run().items()
            if mention.part is not Part.SPOKEN
        }
        self._scores = ranker.scores
        self._in_element: dict[int, list[Mention]] = defaultdict(list)
        self._in_scene: dict[int, dict[str, None]] = defaultdict(dict)
        for mention, link in self.links.items():
            self._in_element[mention.element].append(mention)
            self._in_scene[mention.scene].update(dict.fromkeys(link.characters))
        self._implier = Implier(elements, self.links)

    def present(self, scene: int) -> list[str]:
        """Everyone who speaks or is mentioned in a scene, in order of appearance."""
        return list(self._in_scene.get(scene, ()))

    def link(self, element: int, span: Span) -> Link:
        """Who these words mean."""
        inside = self._within(element, span)
        if not (heads := _heads(inside, span)):
            names = names_in(self.elements[element].text[span.start : span.end], self.cast)
            return Link(names, 0.9) if names and not inside else Link()
        joined = [self.links[m] for m in heads if m is heads[0] or m.joined_to in heads]
        names = tuple(dict.fromkeys(name for link in joined for name in link.characters))
        confidence = min((link.confidence for link in joined if link.characters), default=0)
        return Link(names[:MAX_CHARACTERS], confidence)

    def candidates(self, element: int, span: Span) -> list[str]:
        """Whom these words might mean, the likeliest first. For a trigger, who is nearest."""
        heads = _heads(self._within(element, span), span)
        scores = self._scores.get(heads[0], {}) if heads else {}
        nearby = self._implier.nearby(element, span.start)
        ranked = (
            *self.link(element, span).characters,
            *(name for name in _descending(scores) if scores[name] > 0.01 * sum(scores.values())),
            *_descending(nearby),
            *self.present(self.elements[element].scene),
        )
        return [name for name in dict.fromkeys(ranked) if name in self.cast.characters][:CANDIDATES]

    def link_events(
        self, element: int, start: int, events: Iterable[Event], schema: Schema
    ) -> tuple[Event, ...]:
        """The events of the sentence at `start`, with links and implied participants."""

        def linked(event: Event) -> Event:
            people = person_roles(schema, event.type)
            event = event.with_arguments(
                a.linked(*self.link(element, Span(start + a.span.start, start + a.span.end)))
                if a.role in people
                else a
                for a in event.arguments
            )
            return event.with_implied(self._implier.propose(element, start, event, schema))

        return tuple(map(linked, events))

    def _within(self, element: int, span: Span) -> list[Mention]:
        mentions = self._in_element.get(element, [])
        first = bisect_right(mentions, span.start, key=lambda mention: mention.end)
        return mentions[first : bisect_right(mentions, span.end - 1, key=lambda m: m.start)]

    def _in_cast(self, link: Link) -> Link:
        names = tuple(name for name in link.characters if name in self.cast.characters)
        is_sure = names and link.confidence >= MIN_CONFIDENCE
        return Link(names, link.confidence) if is_sure else Link()


def _heads(inside: list[Mention], span: Span) -> list[Mention]:
    """The mentions that a span means. "Mia's gun" is not Mia, and a guard rail is no guard."""

    def is_head(mention: Mention) -> bool:
        if mention.end + (len("'s") if mention.after == "'S" else 0) >= span.end:
            return True
        if mention.part is Part.POSSESSOR:
            return mention.after in "'’" and mention.end + 1 == span.end
        return not mention.after.isalpha() or mention.after in lexicon.FUNCTION_WORDS

    return list(filter(is_head, inside))


def _descending(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)
