"""Agreement for each type and each role."""

from collections import defaultdict
from functools import cache
from typing import TypedDict

from django.db.models import Count

from annotator.labelling.blindness import sealed_again
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from annotator.quality.agreement import MeasureJson, latest_pairs, measure_json
from extraction.events import Argument, Event, Span
from extraction.quality.intervals import Overlap


class TypeAgreement(TypedDict):
    name: str
    triggers: MeasureJson
    arguments: MeasureJson


class RoleAgreement(TypedDict):
    name: str
    arguments: MeasureJson


class PartsJson(TypedDict):
    types: list[TypeAgreement]
    roles: list[RoleAgreement]


def agreement_by_part(member: Member) -> PartsJson:
    """In today's names. It leaves out sealed sentences, whose types it would give away."""
    project = member.project
    translator = Translator(project)

    @cache
    def figures_for(name: str, role: str, version: int) -> list[tuple[str, str]]:
        arguments = (Argument(role, Span(0, 1)),) if role else ()
        today = translator.translate((Event(name, Span(0, 1), arguments),), version)
        if not role:
            return [("triggers", event.type) for event in today]
        pairs = ((e.type, a.role) for e in today for a in e.arguments)
        return [key for now, played in pairs for key in (("arguments", now), ("role", played))]

    pairs = latest_pairs(project).exclude(sentence__in=sealed_again(member))
    alike = pairs.values_list("parts", "schema_version").annotate(times=Count("pk")).order_by()
    seen: dict[tuple[tuple[str, str], int, int], int] = defaultdict(int)
    for parts, version, times in alike:
        sentence: dict[tuple[str, str], tuple[int, int]] = {}
        for name, role, shared, total in parts:
            for key in figures_for(name, role, version):
                before = sentence.get(key, (0, 0))
                sentence[key] = before[0] + shared, before[1] + total
        for key, (shared, total) in sentence.items():
            seen[key, shared, total] += times
    sums: dict[tuple[str, str], Overlap] = defaultdict(Overlap)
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
    }
