"""brat's annotation.conf, and the plain names that brat needs.

brat stores only names of ASCII letters, digits, `_` and `-`, and reads digits at the end of a
role as a counter. The real names go into visual.conf for people, and into comments for us.
"""

import json
import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from extraction.errors import InputError
from extraction.formats.records import write_lines
from extraction.schema import Schema

CONF = "annotation.conf"
_REAL_NAME = re.compile(r'# (\S+) stands for (".*")')
_ARGUMENT = re.compile(r"([^\s:?*+{]+)(?:[?*+]|\{[\d-]+\})?:(\S+)")


@dataclass
class Conf:
    """What an annotation.conf declares."""

    real: dict[str, str] = field(default_factory=dict)  # stored name -> real name
    entities: list[str] = field(default_factory=list)
    events: dict[str, dict[str, str]] = field(default_factory=dict)  # type -> role -> entity type


class StoredNames:
    """A unique name that brat can store for each type, role and concept of a schema."""

    def __init__(self, schema: Schema) -> None:
        self.real: dict[str, str] = {}
        self.types = {name: self._add(name, "Type") for name in schema.event_types}
        self.roles = {name: self._add(name, "Role") for name in schema.roles}
        self.concepts = {name: self._add(name, "Concept") for name in schema.concepts}

    def _add(self, name: str, kind: str) -> str:
        stored = re.sub(r"[^A-Za-z0-9_-]+", "_", name)
        stored = stored if re.search("[A-Za-z]", stored) and stored != "SEPARATOR" else kind
        stored += "_" if stored[-1].isdigit() else ""
        if stored in self.real:
            stored = next(s for n in count(2) if (s := f"{stored}_{n}_") not in self.real)
        self.real[stored] = name
        return stored


def write_conf(folder: Path, schema: Schema) -> None:
    names = StoredNames(schema)
    renamed = {stored: real for stored, real in names.real.items() if stored != real}
    events = [
        f"{names.types[name]}\t"
        + ", ".join(f"{names.roles[role]}*:{names.concepts[schema.roles[role]]}" for role in roles)
        for name, roles in schema.event_types.items()
    ]
    conf = [
        *(f"# {stored} stands for {json.dumps(real)}" for stored, real in renamed.items()),
        *("[entities]", *names.concepts.values()),
        *("[relations]", "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"),
        *("[events]", *events),
        "[attributes]",
    ]
    labels = [f"{s} | {' '.join(real.replace('|', '/').split())}" for s, real in renamed.items()]
    write_lines(folder / CONF, (f"{line}\n" for line in conf))
    visual = ["[labels]", *labels, "[drawing]"]
    write_lines(folder / "visual.conf", (f"{line}\n" for line in visual))


def read_conf(path: Path) -> Conf:
    from extraction.decoding import read_text  # slow to load, and writers never need it

    conf, section, macros = Conf(), "", dict[str, str]()
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        where = f"{path.name}, line {number}"
        if found := _REAL_NAME.fullmatch(line):
            try:
                conf.real[found[1]] = json.loads(found[2])
            except ValueError:
                raise InputError(f"{where}: The name's quotes are broken.") from None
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
    return conf


def _roles(arguments: str, macros: dict[str, str], where: str) -> dict[str, str]:
    roles = {}
    for argument in filter(None, map(str.strip, arguments.split(","))):
        if not (found := _ARGUMENT.fullmatch(macros.get(argument, argument))):
            raise InputError(f"{where}: {argument!r} is not of the form ROLE:TYPE.")
        if not found[1].startswith("<"):
            roles[found[1]] = macros.get(found[2], found[2]).partition("|")[0]
    return roles
