"""Propose who fills a person role that an event's sentence leaves empty."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from extraction.characters.mentions import Mention
from extraction.characters.ranking import Link
from extraction.characters.roles import sure_person_roles
from extraction.characters.text import Element
from extraction.events import Event, Implied
from extraction.schema import Schema

WINDOW = 12  # mentions on each side
MIN_CONFIDENCE = 0.6


class Implier:
    def __init__(self, elements: Sequence[Element], links: Mapping[Mention, Link]) -> None:
        self.elements, self.links = elements, links
        self.mentions = list(links)

    def propose(self, element: int, start: int, event: Event, schema: Schema) -> Iterator[Implied]:
        roles = sure_person_roles(schema, event.type)
        empty = [role for role in roles if all(a.role != role for a in event.arguments)]
        known = {name for argument in event.arguments for name in argument.who}
        if len(empty) != 1 or len(known) != 1:
            return
        nearby = self.nearby(element, start + event.trigger.start)
        scores = {name: score for name, score in nearby.items() if name not in known}
        for name, score in scores.items():
            if (confidence := score / (sum(scores.values()) + 0.15)) >= MIN_CONFIDENCE:
                yield Implied(empty[0], name, confidence)

    def nearby(self, element: int, offset: int) -> dict[str, float]:
        here = bisect_right(self.mentions, (element, offset), key=lambda m: (m.element, m.start))
        scores: dict[str, float] = defaultdict(float)
        for index in range(max(here - WINDOW, 0), min(here + WINDOW, len(self.mentions))):
            mention = self.mentions[index]
            if mention.scene == self.elements[element].scene:
                for name in self.links[mention].characters:
                    scores[name] += 0.75 ** abs(index - here)
        return scores
