"""Recording what a person says about a sentence."""

from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.core import saving
from annotator.corpus.models import Stage
from annotator.labelling.leases import reclaim
from annotator.labelling.models import Annotation, Assignment, Flag, Label, Queue, Source, State
from annotator.labelling.revisions import (
    RefusalCode,
    Write,
    lock_assignment,
    refusal,
    save_revision,
)
from annotator.labelling.settling import AFTER_VERDICT, settle
from annotator.labelling.sightings import Knowledge
from annotator.labelling.suggestions import is_as_suggested
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import (
    Event,
    events_to_json,
    events_to_stored,
    same_events,
    without_confidence,
)
from extraction.validation import check_schema, parse_events

DECISION_WINDOW = timedelta(minutes=10)  # in which an adjudication or audit can be corrected


@dataclass(frozen=True)
class Answer(Write):
    events: object = None  # native JSON, not yet checked
    verdict: str = ""
    seconds: float | None = None
    note: str = ""
    schema_version: int | None = None  # whose names the events use; by default, today's
    guidelines_version: int | None = None  # by default, the one with which it was handed out


class Receipt(NamedTuple):
    annotation: Annotation
    revision: int


def answers_in(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(project=project, state=State.SUBMITTED)


def submit(assignment: Assignment, answer: Answer, *, by: Member) -> Receipt:
    """Record one person's answer, and settle the sentence once its answers are in."""
    receipt = _record(assignment, answer, by)
    if receipt.annotation.late:  # raised outside the transaction, which keeps the late answer
        raise refusal(why_lost(by), "Your answer is kept in its history, but does not count.")
    return receipt


def why_lost(member: Member) -> RefusalCode:
    """Why an assignment that was not leased could not be reclaimed."""
    return RefusalCode.MUST_PRACTISE if member.must_practise else RefusalCode.SLOT_GONE


@transaction.atomic
def _record(assignment: Assignment, answer: Answer, member: Member) -> Receipt:
    assignment = lock_assignment(assignment, answer, member)
    project, translator = member.project, Translator(member.project)
    earlier = [] if assignment.state == State.LEASED else [*assignment.annotations.order_by("pk")]
    # One who names a revision is told of a later write. Anyone else's delayed retry is ignored.
    if answer.is_retry(assignment) or answer.revision is None:
        for annotation in earlier:
            if answer.key and annotation.key == answer.key:
                return Receipt(annotation, assignment.revision)
    stale = answer.is_stale(assignment)
    if stale and (assignment.state != State.SUBMITTED or assignment.draft):
        raise refusal(RefusalCode.STALE)

    events = _checked_events(assignment, answer, translator)
    verdict = answer.verdict if assignment.queue == Queue.FILTER else ""

    def is_repeat(stored: Annotation) -> bool:
        said = translator.events(stored.events, stored.schema_version)
        same_note = answer.note in ("", stored.note)
        return stored.verdict == verdict and same_note and same_events(events, said)

    if assignment.answer is not None:
        if is_repeat(assignment.answer):
            if answer.revision == assignment.revision:  # any unsaved edit is given up
                assignment.draft = None
                save_revision(assignment, answer, "draft")
            return Receipt(assignment.answer, assignment.revision)
        if code := RefusalCode.STALE if stale else why_final(assignment, member):
            raise refusal(code)
    elif assignment.state != State.LEASED:
        lost = not reclaim(member, assignment)
        if lost and earlier and is_repeat(earlier[-1]):
            return Receipt(earlier[-1], assignment.revision)

    now = timezone.now()
    waited = max(0, (now - (assignment.submitted_at or assignment.created_at)).total_seconds())
    annotation = Annotation(
        assignment=assignment,
        events=events_to_stored(events),
        schema_version=project.schema_version,
        verdict=verdict,
        note=answer.note,
        key=answer.key,
        seconds=waited if answer.seconds is None else answer.seconds,
        late=assignment.state not in (State.LEASED, State.SUBMITTED),
        guidelines_version=min(
            answer.guidelines_version or assignment.guidelines_version, project.guidelines_version
        ),
        as_suggested=is_as_suggested(events, assignment, translator),
    )
    saving.create(annotation)
    if not annotation.late:
        assignment.state, assignment.answer = State.SUBMITTED, annotation
        assignment.submitted_at, assignment.draft = now, None
        save_revision(assignment, answer, "state", "answer", "submitted_at", "draft")
        settle(project, assignment.sentence, assignment)
    return Receipt(annotation, assignment.revision)


def why_final(assignment: Assignment, member: Member) -> RefusalCode | None:
    """Why the person cannot correct their answer, or None if they can."""
    if not _is_open_to_correction(assignment):
        return RefusalCode.TOO_LATE
    if assignment.queue == Queue.ANNOTATE:
        knowledge = Knowledge.of(member)
        if knowledge.is_informed(assignment.sentence_id, assisted=assignment.assisted):
            return RefusalCode.NOT_BLIND
    return RefusalCode.MUST_PRACTISE if member.must_practise else None


def _is_open_to_correction(assignment: Assignment) -> bool:
    """Nothing has been built on the answer yet."""
    sentence, answer = assignment.sentence, assignment.answer
    if answer is None or assignment.round != sentence.round:
        return False
    if assignment.queue == Queue.FILTER:
        return sentence.stage == AFTER_VERDICT[answer.verdict] and not sentence.taken
    if assignment.queue == Queue.ANNOTATE and sentence.stage == Stage.ANNOTATE:
        return True
    if sentence.stage != Stage.ACCEPTED:
        return False
    label = Label.objects.filter(sentence=sentence)
    if assignment.queue == Queue.ANNOTATE:
        return label.filter(source=Source.SINGLE, decided_by=None).exists()
    recent = abs(timezone.now() - answer.at) < DECISION_WINDOW
    return recent and label.filter(decided_by=assignment).exists()


def _checked_events(assignment: Assignment, answer: Answer, names: Translator) -> tuple[Event, ...]:
    if assignment.queue == Queue.FILTER:
        if not answer.verdict:
            raise InputError("The filter needs a 'verdict': keep, no_event or unusable.")
        return ()
    if answer.events is None:
        raise InputError("Send 'events'. An empty list says that there is no event.")
    text = assignment.sentence.text
    events, version = parse_marks(answer.events, answer.schema_version, text, names.project)
    todays = names.translate(events, version)
    if retired := retired_names(events, version, names):
        raise refusal(
            RefusalCode.SCHEMA_CHANGED,
            f"It has no place for: {', '.join(retired)}.",
            retired=retired,
            events=events_to_json(todays, text),
        )
    return todays


def parse_marks(
    raw: object, version: int | None, text: str, project: Project
) -> tuple[tuple[Event, ...], int]:
    """Check a person's events against the schema that they used. Returns them with its version."""
    events = without_confidence(parse_events(raw, text, strict=True))
    if version is None or version >= project.schema_version:
        return check_schema(events, project.schema), project.schema_version
    return check_schema(events, Translator(project).schema_at(version)), version


def retired_names(events: tuple[Event, ...], version: int, names: Translator) -> list[str]:
    """The types, roles and values in these events that have no name in today's schema."""
    if version >= names.project.schema_version:
        return []
    retired = []
    for marked in events:
        event = marked.with_attributes({})
        if not names.translate((event,), version):
            retired.append(event.type)
            continue
        for name, value in marked.attributes or ():
            today = names.translate((event.with_attributes({name: value}),), version)
            if not today or not today[0].attributes:
                retired.append(f"{name}: {value}")
        for role, argument in {a.role: a for a in event.arguments}.items():
            [alone] = names.translate((replace(event, arguments=(argument,)),), version)
            if not alone.arguments:
                retired.append(role)
    return list(dict.fromkeys(retired))


def flag(assignment: Assignment, comment: str) -> Flag:
    """Put the sentence on the admins' list. A retry finds the flag that it already raised."""
    same = {"sentence": assignment.sentence, "user_id": assignment.user_id, "comment": comment}
    open_flag = Flag.objects.filter(resolved_at=None, **same).first()
    return open_flag or Flag.objects.create(project=assignment.project, **same)
