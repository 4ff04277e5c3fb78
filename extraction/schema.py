"""Which event types exist, which roles each allows, and each role's concept."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from extraction.errors import InputError
from extraction.events import Event, Json
from extraction.text import check_text

MOVIE = Path(__file__).parent / "movie"
MAX_NAMES = 1000
MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class Schema:
    concepts: tuple[str, ...]
    roles: Mapping[str, str]  # role -> concept
    event_types: Mapping[str, tuple[str, ...]]  # type -> roles, in the order to ask for them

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
        return cls(concepts, roles, event_types)

    @classmethod
    def load(cls, path: Path) -> "Schema":
        try:
            return cls.from_json(json.loads(path.read_bytes()))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path.name}: {error}") from error

    def to_json(self) -> Json:
        return {
            "concepts": list(self.concepts),
            "roles": dict(self.roles),
            "event_types": {name: list(roles) for name, roles in self.event_types.items()},
        }

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self.to_json(), ensure_ascii=False, indent=2) + "\n", "utf-8")

    def adopt(
        self, events: Iterable[Event], types: Mapping[str, str], roles: Mapping[str, str]
    ) -> tuple[Event, ...]:
        """Rename events' types and roles, and drop whatever this schema then lacks."""

        def renamed(event: Event, name: str) -> Event:
            own = self.event_types[name]
            return event.renamed(name, lambda r: new if (new := roles.get(r, r)) in own else None)

        named = ((event, types.get(event.type, event.type)) for event in events)
        return tuple(dict.fromkeys(renamed(e, n) for e, n in named if n in self.event_types))


def movie_schema() -> Schema:
    return Schema.load(MOVIE / "schema.json")


def movie_guidelines() -> str:
    return (MOVIE / "GUIDELINES.md").read_text("utf-8")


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
