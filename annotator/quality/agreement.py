"""How far two people's blind answers agree. Each figure is a sum over `Pair` rows."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum

from annotator.corpus.models import has_live_sentence
from annotator.labelling.models import Pair
from annotator.projects.models import Project
from extraction import scoring
from extraction.quality.intervals import Estimate, Overlap, presence_alpha

MEASURES = (*scoring.MEASURES, "event")
_COUNTS = {
    "pairs": Count("pk"),
    "same": Count("pk", filter=Q(agreed=True)),
    **{f"events_{n}": Count("pk", filter=Q(with_events=n)) for n in range(3)},
}

Sums = dict[str, Any]


class MeasureJson(TypedDict):
    f1: Estimate | None  # None: neither person marked anything of the kind
    shared: int
    total: int  # both people's items together


class Agreement(TypedDict):
    pairs: int
    same: int  # pairs whose answers were equal
    measures: dict[str, MeasureJson]
    has_event: Estimate | None  # Krippendorff's alpha


def latest_pairs(project: Project) -> QuerySet[Pair]:
    """One pair for each live sentence: a later round's replaces an earlier one's."""
    later = Pair.objects.filter(sentence=OuterRef("sentence"), pk__gt=OuterRef("pk"))
    replaced = Pair.objects.filter(
        Exists(later), sentence__in=project.reopenings.values("sentence")
    )
    live = Pair.objects.filter(has_live_sentence(project), project=project)
    return live.exclude(pk__in=replaced.values("pk"))


def project_agreement(project: Project) -> Agreement | None:
    """None when no two people have answered the same sentence."""
    return agreement_of(sum_pairs(latest_pairs(project), ["project"]))


def sum_pairs(
    pairs: QuerySet[Pair], by: Sequence[str], measures: Sequence[str] = MEASURES
) -> list[Sums]:
    """Sum the pairs in one query, with a row for each group, for `agreement_of` to combine."""
    sums: dict[str, Any] = dict(_COUNTS)
    for name in measures:
        shared, total = F(f"{name}_shared"), F(f"{name}_total")
        terms: tuple[Any, ...] = (shared, total, shared * shared, shared * total, total * total)
        parts = (Count("pk", filter=Q(**{f"{name}_total__gt": 0})), *(Sum(t) for t in terms))
        sums |= {f"{name}{place}": part for place, part in enumerate(parts)}
    return [dict(row) for row in pairs.values(*by).annotate(**sums).order_by()]


def agreement_of(groups: Iterable[Sums]) -> Agreement | None:
    rows = list(groups)
    if not rows:
        return None

    def total(column: str) -> int:
        return sum(int(row[column]) for row in rows)

    places = range(len(Overlap._fields))
    return {
        "pairs": total("pairs"),
        "same": total("same"),
        "measures": {
            name: measure_json(Overlap(*(total(f"{name}{place}") for place in places)))
            for name in MEASURES
            if f"{name}0" in rows[0]
        },
        "has_event": presence_alpha(*(total(f"events_{n}") for n in range(3))),
    }


def measure_json(overlap: Overlap) -> MeasureJson:
    return {"f1": overlap.f1(), "shared": overlap.shared, "total": overlap.total}
