"""What a row remembers of the document that it was cut from, under its key `standoff`.

Nobody edits these entities and relations here. They are carried along to be written back.
"""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

import msgspec

from extraction.events import Json, Sentence, Span

KEY = "standoff"
UNTYPED = "Entity"
NESTED = "Event"  # the type of an argument that was an event, and is that event's trigger here
COREFERENCE = "Coreference"


class Detail(NamedTuple):
    """What brat says of an entity besides its type."""

    kind: Literal["attribute", "normalisation", "note"]
    name: str
    value: str  # an attribute's, unless it is a flag, or a normalisation's reference
    text: str


@dataclass(frozen=True, slots=True)
class Entity:
    id: str
    type: str
    spans: tuple[Span, ...]  # several if it is discontinuous
    trigger: bool = False  # it stands for the event with this trigger, which a relation names
    details: tuple[Detail, ...] = ()

    def shifted(self, by: int) -> Self:
        return replace(self, spans=tuple(Span(start + by, end + by) for start, end in self.spans))

    def fits(self, text: str) -> bool:
        inside = all(0 <= start < end <= len(text) for start, end in self.spans)
        return inside and bool(self.spans) and not any(text[a:b].isspace() for a, b in self.spans)

    def to_json(self) -> Json:
        known: Json = {"id": self.id, "type": self.type, "spans": [*map(list, self.spans)]}
        if self.details:
            known["details"] = [*map(list, self.details)]
        return {**known, "trigger": True} if self.trigger else known


@dataclass(frozen=True, slots=True)
class Relation:
    """Two entities in their roles, or, with no roles, any number that are the same thing."""

    type: str
    members: tuple[str, ...]  # ids of entities
    roles: tuple[str, ...] = ()

    def fits(self, entities: dict[str, Entity]) -> bool:
        sized = len(self.roles) == len(self.members) == 2 if self.roles else len(self.members) > 1
        return sized and all(member in entities for member in self.members)

    def to_json(self) -> Json:
        return {"type": self.type, "members": list(self.members), "roles": list(self.roles)}


@dataclass(frozen=True, slots=True)
class Standoff:
    name: str  # of the document
    start: int  # of the row in the document
    before: str = ""  # what lies between the row before and this one
    after: str | None = None  # what follows the document's last row
    entities: list[Entity] = field(default_factory=list)  # with offsets from the row's start
    relations: list[Relation] = field(default_factory=list)

    @classmethod
    def of(cls, sentence: Sentence) -> Self | None:
        """None if the row has no such key, or uses it for something else."""
        try:
            return msgspec.convert(sentence.extra[KEY], cls) if KEY in sentence.extra else None
        except msgspec.ValidationError:
            return None

    def to_json(self) -> Json:
        raw: Json = {"name": self.name, "start": self.start, "before": self.before}
        if self.after is not None:
            raw["after"] = self.after
        for key, parts in (("entities", self.entities), ("relations", self.relations)):
            if parts:
                raw[key] = [part.to_json() for part in parts]
        return raw
