"""Who acts on whom. The film page, the sheet and the edge list all count from here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from typing import NamedTuple

from extraction.characters.roles import acting_role, person_roles
from extraction.events import Event
from extraction.schema import Schema


@dataclass(frozen=True)
class LinkedSentence:
    """One place in a film, whose events carry their links."""

    id: str
    scene: int
    heading: str
    text: str
    events: Sequence[Event]
    confirmed: bool = False  # a person has checked the links
    suggested: bool = False  # a model found the events, and nobody has accepted them


class Interaction(NamedTuple):
    actor: str
    target: str
    type: str
    sentence: LinkedSentence


def characters_in(event: Event, role: str) -> tuple[str, ...]:
    """Those who hold a role, whether the sentence names or implies them."""
    named = (name for argument in event.arguments if argument.role == role for name in argument.who)
    implied = (each.character for each in event.implied or () if each.role == role)
    return tuple(dict.fromkeys((*named, *implied)))


def sides_of(event: Event, schema: Schema) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those who act in an event, and those who are acted on."""
    acting = acting_role(schema, event.type)
    others = (role for role in person_roles(schema, event.type) if role != acting)
    targets = dict.fromkeys(name for role in others for name in characters_in(event, role))
    return characters_in(event, acting) if acting else (), tuple(targets)


def pairs_of(event: Event, schema: Schema) -> list[tuple[str, str]]:
    """Each actor with each target. In "they kiss", each of the two acts on the other."""
    actors, targets = sides_of(event, schema)
    if is_mutual(event, schema):
        targets = actors
    return [(actor, target) for actor in actors for target in targets if actor != target]


def is_mutual(event: Event, schema: Schema) -> bool:
    """Whether two people share the acting role, in an event of two sides with one left empty."""
    roles, acting = person_roles(schema, event.type), acting_role(schema, event.type)
    filled = {a.role for a in event.arguments} | {each.role for each in event.implied or ()}
    if not acting or len(roles) < 2 or filled.intersection(roles) != {acting}:
        return False
    return len(characters_in(event, acting)) == 2 and roles[1].upper() in _MUTUAL_ROLES


def interactions(sentences: Iterable[LinkedSentence], schema: Schema) -> Iterator[Interaction]:
    """A negated event did not happen, so it is none."""
    for sentence in sentences:
        for event in filterfalse(schema.is_negated, sentence.events):
            for actor, target in pairs_of(event, schema):
                yield Interaction(actor, target, event.type, sentence)


# Two who talk do so to each other, but two who open fire seldom do.
_MUTUAL_ROLES = ("PARTNER", "LISTENER", "ADDRESSEE", "HEARER", "OPPONENT", "听者")
