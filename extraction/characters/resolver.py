"""Link a film's events to its cast."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from extraction.characters import lexicon
from extraction.characters.cast import Cast, Edits
from extraction.characters.implied import Implier
from extraction.characters.mentions import Mention, Part, find_mentions, names_in
from extraction.characters.ranking import Link, Ranker, Settings
from extraction.characters.roles import person_roles
from extraction.characters.text import Element, passages_of
from extraction.events import Event, Span
from extraction.schema import Schema

MIN_CONFIDENCE = 0.3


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
        self.mentions = find_mentions(passages, self.cast)
        self.links = Ranker(self.mentions, self.cast, settings or Settings()).run()
        self._in_element: dict[int, list[Mention]] = defaultdict(list)
        self._in_scene: dict[int, dict[str, None]] = defaultdict(dict)
        for mention in self.mentions:
            self._in_element[mention.element].append(mention)
            self._in_scene[mention.scene].update(dict.fromkeys(self._link_of(mention).characters))
        known = {mention: self._link_of(mention) for mention in self.mentions}
        self._implier = Implier(elements, known)

    def present(self, scene: int) -> list[str]:
        """Everyone who speaks or is mentioned in a scene, in order of appearance."""
        return list(self._in_scene.get(scene, ()))

    def link(self, element: int, span: Span) -> Link:
        """Who these words mean."""
        mentions = self._in_element.get(element, [])
        first = bisect_right(mentions, span.start, key=lambda mention: mention.end)
        last = bisect_right(mentions, span.end - 1, key=lambda mention: mention.start)
        heads = [m for m in mentions[first:last] if m.end >= span.end or _ends_phrase(m)]
        if not heads:
            names = names_in(self.elements[element].text[span.start : span.end], self.cast)
            return Link(names, 0.9) if names and first == last else Link()
        joined = [self._link_of(m) for m in heads if m is heads[0] or m.joined_to in heads]
        names = tuple(dict.fromkeys(name for link in joined for name in link.characters))
        return Link(names, min((link.confidence for link in joined if link.characters), default=0))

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

    def _link_of(self, mention: Mention) -> Link:
        link = self.links[mention]
        names = tuple(name for name in link.characters if name in self.cast.characters)
        return (
            Link(names, link.confidence) if names and link.confidence >= MIN_CONFIDENCE else Link()
        )


def _ends_phrase(mention: Mention) -> bool:
    """False for "Mia" in "Mia's gun", and for "guard" in "guard rail"."""
    is_followed = mention.after.isalpha() and mention.after not in lexicon.FUNCTION_WORDS
    return mention.part is not Part.POSSESSOR and not is_followed
