"""Agreement overall and over time. The Quality page has it with intervals."""

from datetime import date
from typing import TypedDict

from django.db.models import Count, Sum

from annotator.projects.models import Project
from annotator.quality.agreement import Sums, latest_pairs

HEADLINE = ("trigger_cls", "argument_cls", "event")
MOST_POINTS = 30
FEWEST_PAIRS = 10  # a point from fewer would mostly show chance


class PeriodJson(TypedDict):
    end: date
    pairs: int
    f1: dict[str, float]  # without a measure of which nobody marked anything


def agreement_by_day(project: Project) -> list[Sums]:
    columns = [f"{name}_{part}" for name in HEADLINE for part in ("shared", "total")]
    sums = {f"all_{column}": Sum(column) for column in columns}
    days = latest_pairs(project).values("day").annotate(pairs=Count("*"), **sums)
    return [dict(day) for day in days.order_by("day")]


def period(days: list[Sums]) -> PeriodJson:
    f1 = {
        name: 2 * _sum(days, f"all_{name}_shared") / total
        for name in HEADLINE
        if (total := _sum(days, f"all_{name}_total"))
    }
    return {"end": days[-1]["day"], "pairs": _sum(days, "pairs"), "f1": f1}


def periods(days: list[Sums]) -> list[PeriodJson]:
    """Days in a row are taken together until they hold enough pairs."""
    enough = max(FEWEST_PAIRS, _sum(days, "pairs") / MOST_POINTS)
    groups: list[list[Sums]] = []
    for day in days:
        if not groups or _sum(groups[-1], "pairs") >= enough:
            groups.append([])
        groups[-1].append(day)
    if len(groups) > 1 and _sum(groups[-1], "pairs") < FEWEST_PAIRS:
        groups[-2:] = [groups[-2] + groups[-1]]
    return [period(group) for group in groups]


def _sum(days: list[Sums], column: str) -> int:
    return sum(int(day[column]) for day in days)
