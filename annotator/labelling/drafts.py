"""Unfinished work: saving a draft, skipping a sentence, and coming back to either."""

from dataclasses import dataclass

from django.db import transaction

from annotator.labelling.answers import parse_marks, why_final, why_lost
from annotator.labelling.leases import lease_end, reclaim
from annotator.labelling.models import Assignment, Exclusion, State
from annotator.labelling.revisions import (
    RefusalCode,
    Write,
    lock_assignment,
    refusal,
    save_revision,
)
from annotator.labelling.settling import advance
from annotator.projects.models import Member
from extraction.events import events_to_stored


@dataclass(frozen=True)
class Draft(Write):
    events: object = None  # native JSON, not yet checked
    note: str = ""
    state: str = "null"  # JSON of the page's own, which the server only keeps
    schema_version: int | None = None


@transaction.atomic
def save_draft(assignment: Assignment, draft: Draft, *, by: Member) -> Assignment:
    """Keep the draft and renew the lease. An ended lease is taken up again if its slot is free."""
    assignment = lock_assignment(assignment, draft, by)
    if _is_retry(assignment, draft):
        return assignment
    if assignment.state == State.SUBMITTED:
        if draft.revision is None:  # it was overtaken by the submit, and is no correction
            return assignment
        if code := why_final(assignment, by):
            raise refusal(code)
    _put(assignment, draft)
    if assignment.state == State.EXPIRED:
        reclaim(by, assignment)
    assignment.expires_at = lease_end(by.project)
    save_revision(assignment, draft, "draft", "expires_at")
    return assignment


@transaction.atomic
def skip(assignment: Assignment, draft: Draft, *, by: Member) -> Assignment:
    """Leave the sentence to others. The marks stay, in case the skip is undone."""
    assignment = lock_assignment(assignment, draft, by)
    if _is_retry(assignment, draft):
        return assignment
    if assignment.state == State.SUBMITTED:
        raise refusal(RefusalCode.ANSWERED)
    if draft.events is not None:
        _put(assignment, draft)
    assignment.state = State.SKIPPED
    save_revision(assignment, draft, "draft", "state")
    Exclusion.objects.bulk_create([Exclusion(**_skip_of(assignment))], ignore_conflicts=True)
    if assignment.sentence.stage == assignment.queue:
        advance(by.project, assignment.sentence)
    return assignment


@transaction.atomic
def resume(assignment: Assignment, write: Write, *, by: Member) -> Assignment:
    """Lease an expired or skipped assignment again, with its draft, if its slot is free."""
    assignment = lock_assignment(assignment, write, by)
    if _is_retry(assignment, write):
        return assignment
    if assignment.state == State.SUBMITTED:
        raise refusal(RefusalCode.ANSWERED)
    if assignment.state == State.SKIPPED:
        Exclusion.objects.filter(**_skip_of(assignment)).delete()
        save_revision(assignment, write)
    if assignment.state != State.LEASED and not reclaim(by, assignment):
        raise refusal(why_lost(by))
    assignment.expires_at = lease_end(by.project)
    assignment.save(update_fields=["expires_at"])
    return assignment


def _is_retry(assignment: Assignment, write: Write) -> bool:
    """Whether the write is stored already. A stale one is refused."""
    if not write.is_retry(assignment) and write.is_stale(assignment):
        raise refusal(RefusalCode.STALE)
    return write.is_retry(assignment)


def _put(assignment: Assignment, draft: Draft) -> None:
    """It keeps the names that it came in, so that its author can be told what was retired."""
    text, project = assignment.sentence.text, assignment.project
    events, version = parse_marks(draft.events, draft.schema_version, text, project)
    assignment.draft = {
        "events": events_to_stored(events),
        "schema_version": version,
        "note": draft.note,
        "state": draft.state,
    }


def _skip_of(assignment: Assignment) -> dict[str, object]:
    who = {"sentence_id": assignment.sentence_id, "user_id": assignment.user_id}
    return {**who, "queue": assignment.queue}
