"""The templates file: a line `# Type`, then that type's patterns, one a line."""

import re
from collections.abc import Iterable
from itertools import groupby

from extraction.errors import InputError
from extraction.screening.pattern import Template, parse

_BUT_NOT = re.compile(r"\bbut\s+not\b", re.IGNORECASE)


def parse_templates(source: str) -> list[Template]:
    """Read a templates file. An indented line continues the pattern above it."""
    entries: list[tuple[int, Template]] = []
    event_type = ""
    for number, line in enumerate(source.splitlines(), 1):
        if line.startswith("#"):
            event_type = " ".join(line.removeprefix("#").split())
        elif not line.strip():
            continue
        elif not event_type:
            raise InputError(f"Line {number}: name the event type first, as in: # Fight")
        elif line[0].isspace() and entries and entries[-1][1].type == event_type:
            start, above = entries.pop()
            entries.append((start, Template(event_type, f"{above.pattern} {line.strip()}")))
        else:
            entries.append((number, Template(event_type, line.strip())))
    if not entries:
        raise InputError("The file holds no template.")
    for number, template in entries:
        try:
            parse(template.pattern)
        except InputError as error:
            raise InputError(f"Line {number}: {error}") from None
    return [template for _, template in entries]


def format_templates(templates: Iterable[Template]) -> str:
    blocks = []
    for event_type, own in groupby(templates, lambda template: template.type):
        patterns = (_one_line(template.pattern) for template in own)
        blocks.append("\n".join([f"# {event_type}", *patterns, ""]))
    return "\n".join(blocks)


def _one_line(pattern: str) -> str:
    """The same pattern on one line: a line break means a comma, and a leading comma nothing."""
    lines = (" ".join(line.split()) for line in _BUT_NOT.sub("but not", pattern).split("\n"))
    line = ", ".join(filter(None, lines))
    return f", {line}" if line.startswith("#") else line
