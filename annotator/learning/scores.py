"""Store a model's scores, and read them back for the pages."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import Literal, TypedDict

from annotator.learning.models import ModelVersion
from annotator.projects.models import Project
from extraction.events import Json
from extraction.scoring import Counts, combined_f1, score
from extraction.selection.breakdown import Pairs, by_role, by_type, confusions

COMMONEST = 12


class Score(TypedDict):
    precision: float
    recall: float
    f1: float
    correct: int
    predicted: int
    gold: int


class VersionScores(TypedDict):
    version: int
    live: bool
    created_at: datetime
    labels: int
    hours: float
    held_out_scenes: bool
    scores: dict[str, Score]


class ConfusionJson(TypedDict):
    part: Literal["type", "role"]
    wanted: str | None
    found: str | None
    count: int


class Breakdown(TypedDict):
    triggers: dict[str, Score]  # by type
    arguments: dict[str, Score]  # by type
    roles: dict[str, Score]
    confusions: list[ConfusionJson]


def scores_by_version(project: Project) -> list[VersionScores]:
    """Each trained model's scores on dev, oldest first, in one query."""
    plain = ("version", "created_at", "labels", "hours", "held_out_scenes")
    rows = (
        project.models.filter(imported_from="")
        .order_by("version")
        .values_list("pk", "project__learning__live", "report__scores", *plain)
    )
    return [
        {
            "version": version,
            "live": pk == live,
            "created_at": at,
            "labels": labels,
            "hours": hours,
            "held_out_scenes": scenes,
            "scores": scores,
        }
        for pk, live, scores, version, at, labels, hours, scenes in rows
    ]


def mean_f1(pairs: Pairs) -> float:
    """The one figure by which two models are compared."""
    return combined_f1(score(pairs)) / 2


def breakdown(pairs: Pairs, schema_version: int) -> Json:
    tables = {
        "triggers": by_type(pairs, "trigger_cls"),
        "arguments": by_type(pairs, "argument_cls"),
        "roles": by_role(pairs),
    }
    return {
        "schema_version": schema_version,
        "confusions": [[*confusion, count] for confusion, count in confusions(pairs).items()],
        **{
            part: {name: [c.correct, c.predicted, c.gold] for name, c in table.items()}
            for part, table in tables.items()
        },
    }


def breakdown_today(project: Project, model: ModelVersion) -> Json:
    """The breakdown in today's names: merged ones are added up, and retired ones left out."""
    stored = model.breakdown
    today = renamer(project, stored["schema_version"])
    result: Json = {}
    for table, part in (("triggers", "type"), ("arguments", "type"), ("roles", "role")):
        sums: dict[str, Counts] = defaultdict(Counts)
        for name, counts in stored[table].items():
            if new := today(part, name):
                sums[new] += Counts(*counts)
        result[table] = {name: counts.to_json() for name, counts in sums.items()}
    mistakes: Counter[tuple[str, str | None, str | None]] = Counter()
    for part, wanted, found, count in stored["confusions"]:
        names = today(part, wanted), today(part, found)
        # A merge or a retirement has made some mistakes moot.
        if len({*names, None}) == len({wanted, found, None}):
            mistakes[(part, *names)] += count
    result["confusions"] = [
        {"part": part, "wanted": wanted, "found": found, "count": count}
        for (part, wanted, found), count in mistakes.most_common(COMMONEST)
    ]
    return result


def renamer(project: Project, version: int) -> Callable[[str, str | None], str | None]:
    """Gives today's name for a "type" or "role" of that schema version. None is a retired one."""
    changes = list(project.schema_changes.filter(version__gt=version).order_by("version"))

    def today(part: str, name: str | None) -> str | None:
        for change in changes:
            name = (change.types if part == "type" else change.roles).get(name, name)
        return name

    return today
