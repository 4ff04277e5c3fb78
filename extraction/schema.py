"""Which event types exist, which roles and attributes each allows, and each role's concept."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from extraction.attributes import negates
from extraction.errors import InputError
from extraction.events import MAX_ATTRIBUTES, Attribute, Event, Json
from extraction.text import check_text

MOVIE = Path(__file__).parent / "movie"
MAX_NAMES = 1000
MAX_NAME_LENGTH = 100

# attribute -> value -> its new attribute and value
ValueRenames = Mapping[str, Mapping[str, Sequence[str] | None]]  # None retires it


@dataclass(frozen=True)
class Schema:
    concepts: tuple[str, ...]
    roles: Mapping[str, str]  # role -> concept
    event_types: Mapping[str, tuple[str, ...]]  # type -> roles, in the order to ask for them
    # attribute -> values, of which the first is the default
    attributes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # attribute -> the types that it applies to; one that is not listed applies to all
    attribute_types: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # attribute -> the values that negate an event, although their names do not say so
    negating: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)

    @classmethod
    def from_json(cls, raw: object) -> "Schema":
        if not isinstance(raw, dict):
            raise InputError("A schema is an object with concepts, roles and event_types.")
        concepts = _names(raw.get("concepts"), "concepts")
        roles, types = _table(raw, "roles"), _table(raw, "event_types")
        if not types:
            raise InputError("The schema has no event type.")
        for role, concept in roles.items():
            if concept not in concepts:
                raise InputError(f"The role {role!r} has the unknown concept {concept!r}.")
        event_types = {name: _names(own, f"roles of {name!r}") for name, own in types.items()}
        for name, own in event_types.items():
            for role in own:
                if role not in roles:
                    raise InputError(f"The type {name!r} has the unknown role {role!r}.")
        return cls(concepts, roles, event_types, *_attributes(raw, event_types))

    @classmethod
    def load(cls, path: Path) -> "Schema":
        try:
            return cls.from_json(json.loads(path.read_bytes()))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path.name}: {error}") from error

    def to_json(self) -> Json:
        optional = {
            "attributes": self.attributes,
            "attribute_types": self.attribute_types,
            "negating": self.negating,
        }
        return {
            "concepts": list(self.concepts),
            "roles": dict(self.roles),
            "event_types": _listed(self.event_types),
            **{key: _listed(table) for key, table in optional.items() if table},
        }

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.to_json(), ensure_ascii=False, indent=2) + "\n", "utf-8")

    def attributes_of(self, type: str) -> dict[str, tuple[str, ...]]:
        """The attributes that apply to an event type, with their values."""
        return {
            name: values
            for name, values in self.attributes.items()
            if type in self.attribute_types.get(name, (type,))
        }

    def marked_values(self) -> list[Attribute]:
        """Every value that is no default, with its attribute."""
        return [(name, value) for name, own in self.attributes.items() for value in own[1:]]

    def negates(self, value: Attribute) -> bool:
        """Whether an event with this value did not happen."""
        return value[1] in self.negating.get(value[0], ()) or negates([value])

    def is_negated(self, event: Event) -> bool:
        return any(map(self.negates, event.attributes or ()))

    def with_types(
        self, event_types: Mapping[str, tuple[str, ...]], renames: Mapping[str, str] | None = None
    ) -> "Schema":
        """The schema with other event types. Attributes follow a type that is renamed or merged."""
        new_name = (renames or {}).get
        attribute_types = {
            name: tuple(dict.fromkeys(n for t in own if (n := new_name(t, t)) in event_types))
            for name, own in self.attribute_types.items()
        }
        return replace(self, event_types=event_types, attribute_types=attribute_types)

    def with_known_attributes(self, event: Event) -> Event:
        """The event with only those of its values that this schema has and that are no default."""
        if not event.attributes:
            return event
        own = self.attributes_of(event.type)
        return event.with_attributes({k: v for k, v in event.attributes if v in own.get(k, ())[1:]})

    def adopt(
        self,
        events: Iterable[Event],
        types: Mapping[str, str | None],
        roles: Mapping[str, str | None],
        values: ValueRenames | None = None,
        *,
        before: "Schema | None" = None,
    ) -> tuple[Event, ...]:
        """Rename events' types, roles and values, and drop whatever this schema then lacks.

        An event that would lose its negation is dropped whole, since it would read as asserted.
        `before` is the schema that the events come from.
        """

        def renamed(event: Event, name: str) -> Event | None:
            own = self.event_types[name]
            event = event.renamed(name, lambda r: new if (new := roles.get(r, r)) in own else None)
            if not event.attributes:
                return event
            pairs = ((values or {}).get(k, {}).get(v, (k, v)) for k, v in event.attributes)
            kept = self.with_known_attributes(
                event.with_attributes({p[0]: p[1] for p in pairs if p})
            )
            asserted = (before or self).is_negated(event) and not self.is_negated(kept)
            return None if asserted else kept

        named = ((event, types.get(event.type, event.type)) for event in events)
        adopted = (renamed(e, n) for e, n in named if n and n in self.event_types)
        return tuple(dict.fromkeys(filter(None, adopted)))


def movie_schema() -> Schema:
    return Schema.load(MOVIE / "schema.json")


def movie_guidelines() -> str:
    return (MOVIE / "GUIDELINES.md").read_text("utf-8")


def _attributes(raw: Json, types: Iterable[str]) -> tuple[dict[str, tuple[str, ...]], ...]:
    def lists(key: str, what: str) -> dict[str, tuple[str, ...]]:
        table = {} if raw.get(key) is None else _table(raw, key)
        return {name: _names(own, f"{what} of {name!r}") for name, own in table.items()}

    attributes, attribute_types = lists("attributes", "values"), lists("attribute_types", "types")
    if len(attributes) > MAX_ATTRIBUTES:
        raise InputError(
            f"The schema has {len(attributes)} attributes; the limit is {MAX_ATTRIBUTES}."
        )
    for name, values in attributes.items():
        if len(values) < 2:
            raise InputError(f"The attribute {name!r} needs a default and at least one more value.")
    for name, own in attribute_types.items():
        if name not in attributes:
            raise InputError(f"The schema's attribute_types name the unknown attribute {name!r}.")
        if unknown := set(own).difference(types):
            raise InputError(f"The attribute {name!r} has the unknown type {min(unknown)!r}.")
    negating = lists("negating", "negating values")
    for name, own in negating.items():
        if unknown := set(own).difference(attributes.get(name, ())[1:]):
            raise InputError(
                f"{min(unknown)!r} cannot negate: it must be a later value of {name!r}."
            )
    return attributes, attribute_types, negating


def _listed(table: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    return {name: list(own) for name, own in table.items()}


def _table(raw: Json, key: str) -> Json:
    table = raw.get(key)
    if not isinstance(table, dict):
        raise InputError(f"The schema's {key} must be an object.")
    _names(list(table), key)
    return dict(table)


def _names(raw: object, what: str) -> tuple[str, ...]:
    if not isinstance(raw, list) or not all(isinstance(n, str) and n.strip() for n in raw):
        raise InputError(f"The schema's {what} must be a list of names.")
    if len(raw) > MAX_NAMES:
        raise InputError(f"The schema has {len(raw)} {what}; the limit is {MAX_NAMES}.")
    if len(set(raw)) < len(raw):
        raise InputError(f"The schema's {what} hold a name twice.")
    for name in raw:
        check_text(name, f"A name among the {what}", MAX_NAME_LENGTH)
    return tuple(raw)
