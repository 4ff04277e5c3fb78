"""brat's annotation.conf, and the plain names that brat needs.

brat stores only names of ASCII letters, digits, `_` and `-`, and reads digits at the end of a
role as a counter. The real names go into visual.conf for people, and into comments for us.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from extraction.attributes import NEGATION, SPECULATION
from extraction.errors import InputError
from extraction.events import Attribute, Json
from extraction.formats.records import write_lines
from extraction.formats.spellings import YES
from extraction.formats.standoff import Entity, Relation
from extraction.schema import Schema

CONF = "annotation.conf"
_REAL_NAME = re.compile(r'# (\S+) stands for (".*")')
_OUR_ATTRIBUTES = re.compile(r"# The schema has (\{.*\})")
_NOT_IN_A_CONF = ("attributes", "attribute_types", "negating")  # keys of schema.json
_ARGUMENT = re.compile(r"([^\s:?*+{]+)(?:[?*+]|\{[\d-]+\})?:(\S+)")
_FLAGS = {NEGATION: "Negation", SPECULATION: "Speculation"}  # brat draws these two specially


@dataclass
class Conf:
    """What an annotation.conf declares."""

    real: dict[str, str] = field(default_factory=dict)  # stored name -> real name
    entities: list[str] = field(default_factory=list)
    events: dict[str, dict[str, str]] = field(default_factory=dict)  # type -> role -> entity type
    # name -> the types that it is for, and its values
    attributes: dict[str, tuple[list[str], list[str]]] = field(default_factory=dict)
    our_attributes: Json = field(default_factory=dict)  # as in schema.json, with their defaults

    def name(self, stored: str) -> str:
        return self.real.get(stored, stored)


class StoredNames:
    """A name that brat can store for each of a schema's, and for what the rows carry along."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.real: dict[str, str] = {}
        self.words: dict[str, str] = {}
        self.types = {name: self._add(name, "Type") for name in schema.event_types}
        self.roles = {name: self._add(name, "Role") for name in schema.roles}
        self.entities = {name: self._add(name, "Concept") for name in schema.concepts}
        self.fillers = {role: {self.entities[c]: None} for role, c in schema.roles.items()}
        self.relations: dict[str, None] = {}  # lines of the conf
        self.entity_attributes: dict[str, dict[str, None]] = {}  # with their values
        self.attributes = {
            (name, value): self._attribute((name, value))
            for name, values in schema.attributes.items()
            for value in values[1:]
        }

    def entity(self, name: str) -> str:
        if name not in self.entities:
            self.entities[name] = self._add(name, "Concept")
        return self.entities[name]

    def filler(self, role: str, entity_type: str | None) -> str:
        """An argument's entity type: the one that it came with, or else its role's concept."""
        stored = self.entity(entity_type or self.schema.roles[role])
        self.fillers[role][stored] = None
        return stored

    def relation(self, relation: Relation, members: list[Entity]) -> list[str]:
        """The relation's name, and its two roles."""
        name, roles = self._word(relation.type), [*map(self._word, relation.roles)]
        roles = roles if len(set(roles)) == 2 else ["Arg1", "Arg2"]
        ends = "<ANY>" if any(member.trigger for member in members) else "<ENTITY>"
        same = "" if relation.roles else ", <REL-TYPE>:symmetric-transitive"
        self.relations[f"{name}\t{roles[0]}:{ends}, {roles[1]}:{ends}{same}"] = None
        return [name, *roles]

    def _attribute(self, attribute: Attribute) -> tuple[str, ...]:
        """A name with a value, or a flag's name alone."""
        name, value = attribute
        if attribute in _FLAGS and _FLAGS[attribute] not in self.schema.attributes:
            return (self._word(_FLAGS[attribute]),)
        if self.schema.attributes[name][1:] == (YES,):
            return (self._word(name),)
        return self._word(name), self._word(value)

    def _word(self, name: str) -> str:
        """Attributes and relations may share a name with a type, a role or an entity."""
        if name not in self.words:
            self.words[name] = name if self.real.get(name) == name else self._add(name, "Name")
        return self.words[name]

    def _add(self, name: str, kind: str) -> str:
        stored = re.sub(r"[^A-Za-z0-9_-]+", "_", name)
        stored = stored if re.search("[A-Za-z]", stored) and stored != "SEPARATOR" else kind
        stored += "_" if kind == "Role" and stored[-1].isdigit() else ""
        if stored in self.real:
            stored = next(s for n in count(2) if (s := f"{stored}_{n}_") not in self.real)
        self.real[stored] = name
        return stored


def write_conf(folder: Path, names: StoredNames) -> None:
    renamed = {stored: real for stored, real in names.real.items() if stored != real}
    events = [
        f"{names.types[name]}\t"
        + ", ".join(f"{names.roles[role]}*:{'|'.join(names.fillers[role])}" for role in roles)
        for name, roles in names.schema.event_types.items()
    ]
    conf = [
        *(f"# {stored} stands for {json.dumps(real)}" for stored, real in renamed.items()),
        *("[entities]", *names.entities.values()),
        *("[relations]", "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"),
        *names.relations,
        *("[events]", *events),
        *("[attributes]", *_attribute_lines(names)),
    ]
    labels = [f"{s} | {' '.join(real.replace('|', '/').split())}" for s, real in renamed.items()]
    write_lines(folder / CONF, (f"{line}\n" for line in conf))
    visual = ["[labels]", *labels, "[drawing]"]
    write_lines(folder / "visual.conf", (f"{line}\n" for line in visual))


def _attribute_lines(names: StoredNames) -> Iterator[str]:
    schema, lines = names.schema, dict[str, list[str]]()
    if ours := {key: v for key, v in schema.to_json().items() if key in _NOT_IN_A_CONF}:
        yield f"# The schema has {json.dumps(ours)}"
    for (name, _), (stored, *value) in names.attributes.items():
        own = schema.attribute_types.get(name)
        if types := "<EVENT>" if own is None else "|".join(names.types[each] for each in own):
            lines.setdefault(f"{stored}\tArg:{types}", []).extend(value)
    for name, used in names.entity_attributes.items():
        if name not in names.words.values():
            lines[f"{name}\tArg:<ENTITY>"] = [*filter(None, used)]
    for line, values in lines.items():
        yield f"{line}, Value:{'|'.join(values)}" if values else line


def read_conf(path: Path) -> Conf:
    from extraction.decoding import read_text  # slow to load, and writers never need it

    conf, section, macros = Conf(), "", dict[str, str]()
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        where = f"{path.name}, line {number}"
        if found := _REAL_NAME.fullmatch(line):
            conf.real[found[1]] = _from_json(found[2], where)
        elif found := _OUR_ATTRIBUTES.fullmatch(line):
            conf.our_attributes = _from_json(found[1], where)
        elif found := re.fullmatch(r"\[(.*)\]", line):
            section = found[1].lower()
        elif found := re.fullmatch(r"(<[\w-]+>)=\s*(.*)", line):
            macros[found[1]] = found[2]
        elif line.strip("-") and line[0] not in "#!":  # "!" marks a heading of the hierarchy
            name, *rest = line.split(None, 1)
            name = name.partition("|")[0]
            if section == "entities":
                conf.entities.append(name)
            elif section == "events":
                conf.events[name] = _roles("".join(rest), macros, where)
            elif section == "attributes":
                lists = dict(re.findall(r"\b(Arg|Value):\s*([^\s,]+)", "".join(rest)))
                types = [t for t in lists.get("Arg", "").split("|") for t in _expanded(t, macros)]
                conf.attributes[name] = types, _expanded(lists.get("Value", YES), macros)
    return conf


def _from_json(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{where}: The quotes in this comment are broken.") from None


def _expanded(names: str, macros: dict[str, str]) -> list[str]:
    return macros.get(names, names).split("|")


def _roles(arguments: str, macros: dict[str, str], where: str) -> dict[str, str]:
    roles = {}
    for argument in filter(None, map(str.strip, arguments.split(","))):
        if not (found := _ARGUMENT.fullmatch(macros.get(argument, argument))):
            raise InputError(f"{where}: {argument!r} is not of the form ROLE:TYPE.")
        if not found[1].startswith("<"):
            roles[found[1]] = _expanded(found[2], macros)[0]
    return roles
