"""A schema from any file: a schema file of ours, brat's or DuEE's, or the labels themselves."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from extraction.attributes import is_known, standard
from extraction.errors import InputError
from extraction.formats.brat_conf import CONF, read_conf
from extraction.formats.detection import JSON_SUFFIXES
from extraction.formats.duee import read_type
from extraction.formats.reading import read_rows
from extraction.formats.records import read_records
from extraction.formats.report import Report
from extraction.formats.sources import find_sources, is_schema, unzipped
from extraction.formats.spellings import values_for
from extraction.schema import Schema

# Other formats have no concepts. Times and places show in a role's name; the rest is a guess
# that is better left to the admin.
_CONCEPTS = {
    "time": re.compile(r"(?<![a-z])(time|date|duration)|时间|日期", re.IGNORECASE),
    "place": re.compile(r"(?<![a-z])(place|location|origin|destination)|地点", re.IGNORECASE),
}
OTHER = "other"


def load_schema(path: Path) -> Schema:
    """The schema that a file, folder or zip declares, or else the one that its labels use."""
    with unzipped([path]) as (path,):
        inside = [path / "schema.json", path / CONF, *sorted(path.glob("*schema.json*"))]
        for file in inside if path.is_dir() else [path]:
            if file.is_file() and file.name == CONF and path.is_dir():
                return _from_conf(file, path)
            if file.is_file() and (schema := _declared(file)):
                return schema
        draft = _Draft()
        draft.add_labels(path).raise_problems()
        if not draft.types:
            raise InputError("There is no schema in this file, and no event to draw one from.")
        return draft.schema()


@dataclass
class _Draft:
    """Dictionaries stand in for sets that keep their order."""

    types: dict[str, dict[str, None]] = field(default_factory=dict)
    concepts: list[str] = field(default_factory=list)
    role_concepts: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    attribute_types: dict[str, dict[str, None]] = field(default_factory=dict)

    def add_type(self, name: str, roles: Iterable[str]) -> None:
        self.types.setdefault(name, {}).update(dict.fromkeys(roles))

    def add_value(self, name: str, value: str) -> None:
        known = self.attributes.get(name) or values_for(name, [value])
        self.attributes[name] = known if value in known else (*known, value)

    def add_labels(self, path: Path) -> Report:
        report = Report()
        with report.checking():
            for row in read_rows(find_sources([path]), report, None):
                for event in row.sentence.events:
                    self.add_type(event.type, (argument.role for argument in event.arguments))
                    for name, value in event.attributes or ():
                        self.add_value(name, value)
                        self.attribute_types.get(name, {})[event.type] = None
        return report

    def schema(self) -> Schema:
        used = (role for own in self.types.values() for role in own)
        roles = {role: self.role_concepts.get(role) or _guess(role) for role in used}
        return Schema.from_json(
            {
                "concepts": list(dict.fromkeys([*self.concepts, *roles.values()])) or [OTHER],
                "roles": roles,
                "event_types": {name: list(own) for name, own in self.types.items()},
                "attributes": {name: list(own) for name, own in self.attributes.items()},
                "attribute_types": {name: list(own) for name, own in self.attribute_types.items()},
            }
        )


def _declared(path: Path) -> Schema | None:
    if path.suffix.lower() == ".conf":
        return _from_conf(path)
    if path.suffix.lower() not in JSON_SUFFIXES:
        return None
    draft = _Draft()
    for line, record in read_records(path):
        if isinstance(record, InputError) and (draft.types or is_schema(path)):
            raise InputError(f"{path.name}, line {line}: {record}")
        if isinstance(record, InputError):
            return None
        if not draft.types and "role_list" not in record:
            ours = is_schema(path) or not record.keys().isdisjoint({"event_types", "concepts"})
            return Schema.load(path) if ours else None
        try:
            name, roles = read_type(record)
        except InputError as error:
            raise InputError(f"{path.name}, line {line}: {error}") from None
        draft.add_type(name, roles)
    return draft.schema() if draft.types else None


def _from_conf(path: Path, labels: Path | None = None) -> Schema:
    """brat only warns of labels that its conf does not allow, so `labels` may widen it."""
    conf, draft = read_conf(path), _Draft()
    draft.concepts = [*map(conf.name, conf.entities)]
    for name, roles in conf.events.items():
        draft.add_type(conf.name(name), map(conf.name, roles))
        known = {role: entity for role, entity in roles.items() if entity in conf.entities}
        draft.role_concepts |= {conf.name(role): conf.name(known[role]) for role in known}
    if conf.our_attributes:
        return Schema.from_json({**draft.schema().to_json(), **conf.our_attributes})
    for stored, (types, values) in conf.attributes.items():
        if {"<EVENT>", "<ANY>", *conf.events}.isdisjoint(types):
            continue  # it is for entities
        for value in values:
            draft.add_value(*standard(conf.name(stored), conf.name(value)))
        name, for_all = conf.name(stored), not {"<EVENT>", "<ANY>"}.isdisjoint(types)
        if name in draft.attributes and not is_known(name) and not for_all:
            draft.attribute_types[name] = {conf.name(t): None for t in types if t in conf.events}
    if labels:
        draft.add_labels(labels)  # the import will name their problems
    return draft.schema()


def _guess(role: str) -> str:
    return next((concept for concept, words in _CONCEPTS.items() if words.search(role)), OTHER)
