"""Agreement over time."""

from datetime import date
from typing import TypedDict

from annotator.quality.agreement import Sums, agreement_of

MOST_POINTS = 30
FEWEST_PAIRS = 10  # a point from fewer would mostly show chance


class PeriodJson(TypedDict):
    end: date
    pairs: int
    f1: dict[str, float]


def periods(days: list[Sums]) -> list[PeriodJson]:
    """Days in a row are taken together until they hold enough pairs."""
    enough = max(FEWEST_PAIRS, sum(day["pairs"] for day in days) / MOST_POINTS)
    groups: list[list[Sums]] = []
    for day in sorted(days, key=lambda day: day["day"]):
        if not groups or _pairs(groups[-1]) >= enough:
            groups.append([])
        groups[-1].append(day)
    if len(groups) > 1 and _pairs(groups[-1]) < FEWEST_PAIRS:
        groups[-2:] = [groups[-2] + groups[-1]]
    return [
        {
            "end": group[-1]["day"],
            "pairs": agreement["pairs"],
            "f1": {name: m["f1"]["value"] for name, m in agreement["measures"].items() if m["f1"]},
        }
        for group in groups
        if (agreement := agreement_of(group))
    ]


def _pairs(days: list[Sums]) -> int:
    return sum(int(day["pairs"]) for day in days)
