"""How a plan and a finished correction are shown."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from django.db.models import Count, QuerySet

from annotator.core.paging import on_page, page_count
from annotator.corpus.models import Split
from annotator.labelling.blindness import open_up
from annotator.labelling.corrections import Plan, undoable
from annotator.labelling.models import CorrectedLabel, Correction
from annotator.projects.models import Member
from extraction.events import EventJson, events_to_json
from extraction.quality.edits import ChangeType, Edit

PAGE = 20


class PlannedChangeJson(TypedDict):
    id: int
    text: str
    split: str
    before: list[EventJson]
    after: list[EventJson] | None  # null: it goes to audit as it is


class LeftAloneJson(TypedDict):
    why: str
    sentences: int


class MovedRoleJson(TypedDict):
    role: str
    to: str | None  # null: its arguments are removed
    arguments: int


class CorrectionPreviewJson(TypedDict):
    summary: str
    revision: str  # name it to apply exactly this
    labels: int
    held_out: int  # how many of them are in dev or test
    pages: int
    changes: list[PlannedChangeJson]
    left_alone: list[LeftAloneJson]
    roles: list[MovedRoleJson]  # when the type changes


class CorrectionJson(TypedDict):
    id: int
    summary: str
    reason: str
    person: str | None
    at: datetime
    undoes: int | None
    labels: int
    undone: int
    undoable: int  # the rest have changed since, or someone is checking them


class CorrectionsJson(TypedDict):
    pages: int
    corrections: list[CorrectionJson]


def preview_json(
    member: Member, plan: Plan, page: int = 1, edit: Edit | None = None
) -> CorrectionPreviewJson:
    shown = plan.changes[on_page(page, PAGE)]
    opened = open_up(member, [label.sentence for label, _ in shown])
    moved = edit.moved.most_common() if isinstance(edit, ChangeType) else []
    return {
        "summary": plan.summary,
        "revision": plan.revision,
        "labels": len(plan.changes),
        "held_out": sum(label.split != Split.TRAIN for label, _ in plan.changes),
        "pages": page_count(len(plan.changes), PAGE),
        "changes": [
            {
                "id": label.sentence,
                "text": label.text,
                "split": label.split,
                "before": events_to_json(label.events, label.text),
                "after": None if after is None else events_to_json(after, label.text),
            }
            for label, after in shown
            if label.sentence in opened
        ],
        "left_alone": [{"why": why, "sentences": n} for why, n in plan.left_alone.most_common()],
        "roles": [{"role": role, "to": to, "arguments": n} for (role, to), n in moved],
    }


def corrections_json(corrections: Sequence[Correction]) -> list[CorrectionJson]:
    def counted(rows: QuerySet[CorrectedLabel]) -> dict[int, int]:
        return dict(rows.values_list("correction").annotate(n=Count("*")).order_by())

    rows = CorrectedLabel.objects.filter(correction__in=corrections)
    labels, undone, left = map(counted, (rows, rows.filter(undone=True), undoable(rows)))
    return [
        {
            "id": each.pk,
            "summary": each.summary,
            "reason": each.reason,
            "person": each.user.username if each.user else None,
            "at": each.at,
            "undoes": each.undoes_id,
            "labels": labels.get(each.pk, 0),
            "undone": undone.get(each.pk, 0),
            "undoable": left.get(each.pk, 0),
        }
        for each in corrections
    ]
