"""What follows from an answer: the sentence's next stage, and its accepted label."""

import random
from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotator.core import saving
from annotator.corpus.models import Sentence, Stage
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Assignment, Audit, Label, Pair, Queue, Source, State, Verdict
from annotator.labelling.slots import holders
from annotator.labelling.stages import move, set_holders
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Event, Json, same_events
from extraction.quality.parts import agreement_parts
from extraction.scoring import MEASURES, Counts, score

AFTER_VERDICT: dict[str, Stage] = {
    Verdict.KEEP: Stage.ANNOTATE,
    Verdict.NO_EVENT: Stage.NO_EVENT,
    Verdict.UNUSABLE: Stage.UNUSABLE,
}


def answer_of(assignment: Assignment, translator: Translator) -> tuple[Event, ...]:
    assert assignment.answer is not None
    return translator.events(assignment.answer.events, assignment.answer.schema_version)


def blind_answers(sentence: Sentence) -> list[Assignment]:
    """The answered slots of the present round."""
    answered = sentence.assignments.filter(
        round=sentence.round, queue=Queue.ANNOTATE, state=State.SUBMITTED
    )
    return sorted(answered.select_related("answer"), key=lambda assignment: assignment.slot)


def settle(project: Project, sentence: Sentence, assignment: Assignment) -> None:
    """Apply a new or corrected answer to its locked sentence."""
    assert assignment.answer is not None
    if assignment.queue == Queue.FILTER:
        move(sentence, AFTER_VERDICT[assignment.answer.verdict])
    elif assignment.queue == Queue.ANNOTATE:
        if sentence.stage == Stage.ACCEPTED:  # someone who works alone is correcting it
            move(sentence, Stage.ANNOTATE)
        advance(project, sentence)
    else:
        events = answer_of(assignment, Translator(project))
        if assignment.queue == Queue.AUDIT:
            _audit(project, sentence, events, assignment)
        else:
            _decide(project, events, Source.ADJUDICATED, assignment.answer.note, assignment)
        move(sentence, Stage.ACCEPTED)


def audited_label(assignment: Assignment) -> Json:
    """The label that an audit is about, as it was before the auditor answered."""
    if assignment.answer_id and (audit := _audits(assignment, changed__isnull=False).first()):
        return dict(audit.label or {})
    label = Label.objects.values("events", "schema_version", "source", "note")
    return dict(label.get(sentence=assignment.sentence_id))


def advance(project: Project, sentence: Sentence) -> None:
    """Count the sentence's slots again, and compare its blind answers if all are in."""
    held = holders(sentence)
    complete = len(held) >= project.annotations_per_sentence and all(a.answer for a in held)
    if sentence.stage != Stage.ANNOTATE or not complete:
        set_holders(sentence, [assignment.user_id for assignment in held])
        return
    translator = Translator(project)
    answers = [answer_of(assignment, translator) for assignment in held]
    if len(held) == 2 and not _compare(project, held, *answers).agreed:
        move(sentence, Stage.ADJUDICATE)
        return
    source = Source.AGREED if len(held) == 2 else Source.SINGLE
    store_labels(project, [(sentence, answers[0])], source, assisted=any(a.assisted for a in held))
    if source == Source.AGREED and random.random() < project.audit_share:
        reason = "Drawn at random from the sentences that two people agreed on."
        Audit.objects.create(project=project, sentence=sentence, random=True, reason=reason)
        move(sentence, Stage.AUDIT)
    else:
        move(sentence, Stage.ACCEPTED)


def _compare(
    project: Project, held: list[Assignment], one: Sequence[Event], other: Sequence[Event]
) -> Pair:
    scores = {name: counts for name, counts in score([(one, other)]).items() if name in MEASURES}
    scores["event"] = Counts.of(set(one), set(other))
    first, second = sorted(held, key=lambda assignment: assignment.user_id)
    pair = Pair(
        project=project,
        sentence_id=first.sentence_id,
        first=first,
        second=second,
        first_user_id=first.user_id,
        second_user_id=second.user_id,
        agreed=same_events(one, other),
        assisted=first.assisted + second.assisted,
        with_events=bool(one) + bool(other),
        day=timezone.localdate(),
        parts=agreement_parts(one, other),
        schema_version=project.schema_version,
        **{f"{name}_shared": counts.correct for name, counts in scores.items()},
        **{f"{name}_total": counts.gold + counts.predicted for name, counts in scores.items()},
    )
    return saving.create(pair)


def _audit(
    project: Project, sentence: Sentence, events: Sequence[Event], assignment: Assignment
) -> None:
    assert assignment.answer is not None
    label = audited_label(assignment)
    before = Translator(project).events(label["events"], label["schema_version"])
    changed, was_changed = (
        not same_events(events, before),
        _audits(assignment, changed=True).exists(),
    )
    audits = sentence.audits.filter(Q(changed=None) | Q(assignment=assignment))
    audits.update(changed=changed, assignment=assignment, label=label)
    if changed:
        _decide(project, events, Source.AUDITED, assignment.answer.note, assignment)
    elif was_changed:
        _decide(project, before, label["source"], label["note"], assignment)
    else:
        Label.objects.filter(sentence=sentence).update(decided_by=assignment)


def _audits(assignment: Assignment, **conditions: object) -> QuerySet[Audit]:
    return assignment.sentence.audits.filter(assignment=assignment, **conditions)


def _decide(
    project: Project, events: Sequence[Event], source: Source, note: str, by: Assignment
) -> None:
    """Accept a third person's events, and mark the blind answers that differ from them."""
    translator = Translator(project)
    answers = blind_answers(by.sentence)
    for assignment in answers:
        assignment.overruled = not same_events(events, answer_of(assignment, translator))
        assignment.save(update_fields=["overruled"])
    assisted = any(assignment.assisted for assignment in answers)
    labels = [(by.sentence, events)]
    store_labels(project, labels, source, assisted=assisted, note=note, decided_by=by)
