"""Recording what a person says about a sentence."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.core.errors import ConflictError
from annotator.corpus.models import Sentence, Stage
from annotator.labelling.leases import lease_end, own_assignment
from annotator.labelling.models import (
    HOLDING,
    Annotation,
    Assignment,
    Flag,
    Label,
    Queue,
    Source,
    State,
)
from annotator.labelling.offers import Eligibility
from annotator.labelling.settling import AFTER_VERDICT, settle
from annotator.labelling.slots import holders, lock_member, lock_sentence
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator, hold_schema
from extraction.errors import InputError
from extraction.events import Event, events_to_stored, same_events, without_confidence
from extraction.validation import check_schema, parse_events

SLOT_GONE = (
    "Your lease on this sentence ended and it has gone on without you. "
    "Your answer is kept in its history, but does not count."
)
TOO_LATE = "This sentence has moved on, so your answer can no longer be corrected."


@dataclass(frozen=True)
class Answer:
    events: object = None  # native JSON, not yet checked
    verdict: str = ""
    seconds: float | None = None
    note: str = ""
    key: str = ""
    schema_version: int | None = None  # whose names the events use; by default, today's


def answers_in(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(project=project, state=State.SUBMITTED)


def submit(assignment: Assignment, answer: Answer, *, by: Member) -> Annotation:
    """Record one person's answer, and settle the sentence once its answers are in."""
    annotation = _record(assignment, answer, by)
    if annotation.late:  # raised outside the transaction, which keeps the late answer
        raise ConflictError(SLOT_GONE)
    return annotation


@transaction.atomic
def _record(assignment: Assignment, answer: Answer, member: Member) -> Annotation:
    project = member.project
    hold_schema(project)
    lock_member(member)
    sentence = lock_sentence(assignment.sentence_id)
    [assignment] = own_assignment(assignment.pk, member.user_id)
    translator = Translator(project)
    events = _checked_events(assignment, answer, sentence, translator)
    verdict = answer.verdict if assignment.queue == Queue.FILTER else ""

    if assignment.state != State.LEASED:
        if earlier := _repeat_of(assignment, answer.key, events, verdict, translator):
            return earlier
        if assignment.state == State.SUBMITTED and not is_correctable(assignment, sentence):
            raise ConflictError(TOO_LATE)
    counts = assignment.state in HOLDING or _retake(assignment, sentence, member)

    now = timezone.now()
    shown = assignment.suggestion
    waited = now - (assignment.submitted_at or assignment.created_at)
    annotation = Annotation.objects.create(
        assignment=assignment,
        events=events_to_stored(events),
        schema_version=project.schema_version,
        verdict=verdict,
        note=answer.note,
        key=answer.key,
        seconds=waited.total_seconds() if answer.seconds is None else answer.seconds,
        late=not counts,
        as_suggested=None
        if shown is None
        else same_events(events, translator.events(shown, assignment.schema_version)),
    )
    if counts:
        assignment.state, assignment.answer = State.SUBMITTED, annotation
        assignment.submitted_at, assignment.draft = now, None
        assignment.save(update_fields=["state", "answer", "submitted_at", "draft", "slot"])
        settle(project, sentence, assignment)
    return annotation


def is_correctable(assignment: Assignment, sentence: Sentence) -> bool:
    if assignment.answer is None or assignment.round != sentence.round:
        return False
    if assignment.queue == Queue.FILTER:
        return sentence.stage == AFTER_VERDICT[assignment.answer.verdict] and not sentence.taken
    if assignment.queue != Queue.ANNOTATE:
        return False
    if sentence.stage == Stage.ANNOTATE:
        return True
    alone = Label.objects.filter(sentence=sentence, source=Source.SINGLE)
    return sentence.stage == Stage.ACCEPTED and alone.exists()


def _checked_events(
    assignment: Assignment, answer: Answer, sentence: Sentence, translator: Translator
) -> tuple[Event, ...]:
    if assignment.queue == Queue.FILTER:
        if not answer.verdict:
            raise InputError("The filter needs a 'verdict': keep, no_event or unusable.")
        return ()
    if answer.events is None:
        raise InputError("Send 'events'. An empty list says that there is no event.")
    return _todays_events(answer.events, answer.schema_version, sentence, translator)


def _todays_events(
    raw: object, version: int | None, sentence: Sentence, translator: Translator
) -> tuple[Event, ...]:
    project = translator.project
    events = without_confidence(parse_events(raw, sentence.text, strict=True))
    if version is None or version >= project.schema_version:
        check_schema(events, project.schema)
        return events
    then = project.schema_changes.get(version=version + 1).schema_before
    check_schema(events, Project(schema_text=then).schema)
    return translator.translate(events, version)


def _repeat_of(
    assignment: Assignment, key: str, events: tuple[Event, ...], verdict: str, names: Translator
) -> Annotation | None:
    earlier = list(assignment.annotations.order_by("-pk"))
    for annotation in earlier:
        if key and annotation.key == key:
            return annotation
    for latest in earlier[:1]:
        stored = names.events(latest.events, latest.schema_version)
        if latest.verdict == verdict and same_events(events, stored):
            return latest
    return None


def _retake(assignment: Assignment, sentence: Sentence, member: Member) -> bool:
    """After its lease has ended, an answer still counts if the slot could be offered again now."""
    offered = Eligibility.of(member).may_take(assignment.queue, sentence.taken, among=[sentence.pk])
    if sentence.taken > 1 or not offered.filter(round=assignment.round).exists():
        return False
    assignment.slot = next((1 - other.slot for other in holders(sentence)), 0)
    return True


def save_draft(assignment: Assignment, raw: object, version: int | None) -> None:
    """A draft that arrives after the submit changes nothing."""
    project, sentence = assignment.project, assignment.sentence
    events = _todays_events(raw, version, sentence, Translator(project))
    draft = {
        "events": events_to_stored(events),
        "schema_version": project.schema_version,
    }
    unanswered = Assignment.objects.filter(pk=assignment.pk).exclude(state=State.SUBMITTED)
    unanswered.update(draft=draft, expires_at=lease_end(project))


def flag(assignment: Assignment, comment: str) -> Flag:
    """A retry finds the flag that it already raised."""
    same = {"sentence": assignment.sentence, "user_id": assignment.user_id, "comment": comment}
    open_flag = Flag.objects.filter(resolved_at=None, **same).first()
    return open_flag or Flag.objects.create(project=assignment.project, **same)
