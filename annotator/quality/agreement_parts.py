"""Agreement for each type, role and attribute value."""

from collections import defaultdict
from functools import cache
from typing import TypedDict

from django.db.models import Count

from annotator.labelling.blindness import sealed_again
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from annotator.quality.agreement import MeasureJson, latest_pairs, measure_json
from extraction.events import Argument, Attribute, Event, Span
from extraction.quality.intervals import Overlap

Key = tuple[str, str | Attribute]  # a figure, and what it is about


class TypeAgreement(TypedDict):
    name: str
    triggers: MeasureJson
    arguments: MeasureJson


class RoleAgreement(TypedDict):
    name: str
    arguments: MeasureJson


class ValueAgreement(TypedDict):
    attribute: str
    value: str
    events: MeasureJson  # among those that both marked, with the same trigger and type


class PartsJson(TypedDict):
    types: list[TypeAgreement]
    roles: list[RoleAgreement]
    values: list[ValueAgreement]


def agreement_by_part(member: Member) -> PartsJson:
    """In today's names. It leaves out sealed sentences, whose types it would give away."""
    project = member.project
    translator = Translator(project)

    @cache
    def figures_for(name: str, role: str | Attribute, version: int) -> list[Key]:
        if not isinstance(role, str):
            marked = (Event(name, Span(0, 1), attributes=(role,)),)
            today = translator.translate(marked, version)
            return [("value", value) for event in today for value in event.attributes or ()]
        arguments = (Argument(role, Span(0, 1)),) if role else ()
        today = translator.translate((Event(name, Span(0, 1), arguments),), version)
        if not role:
            return [("triggers", event.type) for event in today]
        pairs = ((e.type, a.role) for e in today for a in e.arguments)
        return [key for now, played in pairs for key in (("arguments", now), ("role", played))]

    pairs = latest_pairs(project).exclude(sentence__in=sealed_again(member))
    alike = pairs.values_list("parts", "schema_version").annotate(times=Count("pk")).order_by()
    seen: dict[tuple[Key, int, int], int] = defaultdict(int)
    for parts, version, times in alike:
        sentence: dict[Key, tuple[int, int]] = {}
        for name, role, shared, total in parts:
            for key in figures_for(name, role if isinstance(role, str) else tuple(role), version):
                before = sentence.get(key, (0, 0))
                sentence[key] = before[0] + shared, before[1] + total
        for key, (shared, total) in sentence.items():
            seen[key, shared, total] += times
    sums: dict[Key, Overlap] = defaultdict(Overlap)
    for (key, shared, total), times in seen.items():
        sums[key] = sums[key].plus(Overlap.of(shared, total, times))
    return {
        "types": [
            {
                "name": name,
                "triggers": measure_json(sums["triggers", name]),
                "arguments": measure_json(sums["arguments", name]),
            }
            for name in project.schema.event_types
            if ("triggers", name) in sums
        ],
        "roles": [
            {"name": name, "arguments": measure_json(sums["role", name])}
            for name in project.schema.roles
            if ("role", name) in sums
        ],
        "values": [
            {"attribute": pair[0], "value": pair[1], "events": measure_json(sums["value", pair])}
            for pair in project.schema.marked_values()
            if ("value", pair) in sums
        ],
    }
