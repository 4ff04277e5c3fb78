"""A schema from any file: a schema file of ours, brat's or DuEE's, or the labels themselves."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from extraction.errors import InputError
from extraction.formats.brat_conf import CONF, read_conf
from extraction.formats.duee import read_type
from extraction.formats.reading import read_rows
from extraction.formats.records import read_records
from extraction.formats.report import Report
from extraction.formats.sources import JSON_SUFFIXES, find_sources, is_schema, unzipped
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
            if file.is_file() and (schema := _declared(file)):
                return schema
        return _from_labels(path)


def _from_labels(path: Path) -> Schema:
    report, types = Report(), dict[str, dict[str, None]]()
    for row in read_rows(find_sources([path]), report, None):
        for event in row.sentence.events:
            types.setdefault(event.type, {}).update((a.role, None) for a in event.arguments)
    report.raise_problems()
    if not types:
        raise InputError("There is no schema in this file, and no event to draw one from.")
    return _assemble(types, {})


def _declared(path: Path) -> Schema | None:
    if path.suffix.lower() == ".conf":
        return _from_conf(path)
    if path.suffix.lower() not in JSON_SUFFIXES:
        return None
    types: dict[str, list[str]] = {}
    for line, record in read_records(path):
        if isinstance(record, InputError) and (types or is_schema(path)):
            raise InputError(f"{path.name}, line {line}: {record}")
        if isinstance(record, InputError):
            return None
        if not types and "role_list" not in record:
            ours = is_schema(path) or not record.keys().isdisjoint({"event_types", "concepts"})
            return Schema.load(path) if ours else None
        try:
            name, roles = read_type(record)
        except InputError as error:
            raise InputError(f"{path.name}, line {line}: {error}") from None
        types[name] = roles
    return _assemble(types, {}) if types else None


def _from_conf(path: Path) -> Schema:
    conf = read_conf(path)

    def real(name: str) -> str:
        return conf.real.get(name, name)

    concepts = {
        real(role): real(entity)
        for roles in conf.events.values()
        for role, entity in roles.items()
        if entity in conf.entities
    }
    types = {real(name): map(real, roles) for name, roles in conf.events.items()}
    return _assemble(types, concepts, [*map(real, conf.entities)])


def _assemble(
    types: Mapping[str, Iterable[str]], known: Mapping[str, str], concepts: Sequence[str] = ()
) -> Schema:
    event_types = {name: list(dict.fromkeys(roles)) for name, roles in types.items()}
    roles = {role: known.get(role) or _guess(role) for own in event_types.values() for role in own}
    names = list(dict.fromkeys([*concepts, *roles.values()])) or [OTHER]
    return Schema.from_json({"concepts": names, "roles": roles, "event_types": event_types})


def _guess(role: str) -> str:
    return next((concept for concept, words in _CONCEPTS.items() if words.search(role)), OTHER)
