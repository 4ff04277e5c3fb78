"""A write to an assignment may say what it builds on, so that it never replaces newer work."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum

from annotator.core import saving
from annotator.core.errors import ConflictError
from annotator.labelling.leases import keep_only_open, own_assignment
from annotator.labelling.models import Assignment
from annotator.labelling.slots import lock_member, lock_sentence
from annotator.projects.models import Member
from annotator.projects.versions import hold_schema


class RefusalCode(StrEnum):
    STALE = "stale"
    WRONG_SENTENCE = "wrong_sentence"
    SLOT_GONE = "slot_gone"
    TOO_LATE = "too_late"
    NOT_BLIND = "not_blind"
    MUST_PRACTISE = "must_practise"
    SCHEMA_CHANGED = "schema_changed"
    ANSWERED = "answered"


_REASONS = {
    RefusalCode.STALE: "You have changed this sentence in another tab or on another computer.",
    RefusalCode.WRONG_SENTENCE: (
        "This was meant for another sentence. The project may have been restored from a backup."
    ),
    RefusalCode.SLOT_GONE: "Your lease on this sentence ended, and it has gone on without you.",
    RefusalCode.TOO_LATE: "This sentence has moved on, so your answer can no longer be corrected.",
    RefusalCode.NOT_BLIND: (
        "You have seen other answers or a suggestion for this sentence since you answered, "
        "so your answer can no longer be corrected."
    ),
    RefusalCode.MUST_PRACTISE: "Pass the practice first.",
    RefusalCode.SCHEMA_CHANGED: "The schema has changed, and some of your marks do not fit it.",
    RefusalCode.ANSWERED: "You have already answered this sentence.",
}


def refusal(code: RefusalCode, more: str = "", **extra: object) -> ConflictError:
    return ConflictError(f"{_REASONS[code]} {more}".strip(), code=code, **extra)


@dataclass(frozen=True, kw_only=True)
class Write:
    """What any write may name. One that names nothing builds on whatever is stored."""

    revision: int | None = None
    token: str = ""
    key: str = ""  # random, so that a retry is told from a new write

    def is_retry(self, assignment: Assignment) -> bool:
        return bool(self.key) and self.key == assignment.last_key

    def is_stale(self, assignment: Assignment) -> bool:
        return self.revision not in (None, assignment.revision)


def token_of(assignment: Assignment) -> str:
    """Names the task, which the id alone may not do once a backup has been restored."""
    task = f"{assignment.queue} {assignment.round} {assignment.sentence_id} "
    return hashlib.blake2b((task + assignment.sentence.text).encode(), digest_size=8).hexdigest()


def lock_assignment(assignment: Assignment, write: Write, member: Member) -> Assignment:
    """Begin a write in the caller's transaction. Returns the assignment as it is now."""
    hold_schema(member.project)
    lock_member(member)
    if member.must_practise:
        keep_only_open(member, assignment.queue)
    sentence = lock_sentence(assignment.sentence_id)
    [assignment] = own_assignment(assignment.pk, member.user_id)
    assignment.project, assignment.sentence = member.project, sentence
    if write.token and write.token != token_of(assignment):
        raise refusal(RefusalCode.WRONG_SENTENCE)
    return assignment


def save_revision(assignment: Assignment, write: Write, *fields: str) -> None:
    assignment.revision, assignment.last_key = assignment.revision + 1, write.key
    saving.update(assignment, "revision", "last_key", *fields)
