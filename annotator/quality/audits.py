"""What audits have found, and the errors that they suggest are left."""

from math import ceil, floor
from typing import TypedDict

from django.db.models import Count, Exists, OuterRef

from annotator.corpus.models import has_live_sentence
from annotator.labelling.models import Audit, Label, Source
from annotator.projects.models import Project
from extraction.quality.intervals import Estimate, share_of


class Outcomes(TypedDict):
    waiting: int
    checked: int
    changed: int


class AuditsJson(TypedDict):
    random: Outcomes
    chosen: Outcomes  # queued for a reason, so they say nothing about the rest
    error_rate: Estimate | None
    unchecked: int  # agreed labels that no audit has looked at: those that the rate speaks for
    errors_left: Estimate | None
    other_labels: int  # adjudicated, audited, imported or from one person


def audit_figures(project: Project) -> AuditsJson:
    audits = Audit.objects.filter(has_live_sentence(project), project=project)
    rows = audits.values_list("random", "changed").annotate(count=Count("pk")).order_by()
    counts = {(random, changed): count for random, changed, count in rows}

    def outcomes(*, random: bool) -> Outcomes:
        waiting, kept, changed = (counts.get((random, each), 0) for each in (None, False, True))
        return {"waiting": waiting, "checked": kept + changed, "changed": changed}

    labels = Label.objects.to_count(project)
    checked = Audit.objects.filter(sentence=OuterRef("pk"), changed=False)
    unchecked = labels.filter(~Exists(checked), source=Source.AGREED).count()
    drawn = outcomes(random=True)
    rate = share_of(drawn["changed"], drawn["checked"])
    left: Estimate | None = None
    if rate:
        left = {
            "value": round(rate["value"] * unchecked),
            "low": floor(rate["low"] * unchecked),
            "high": ceil(rate["high"] * unchecked),
        }
    return {
        "random": drawn,
        "chosen": outcomes(random=False),
        "error_rate": rate,
        "unchecked": unchecked,
        "errors_left": left,
        "other_labels": labels.count() - unchecked,
    }
