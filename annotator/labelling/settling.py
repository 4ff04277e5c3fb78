"""What follows from an answer: the sentence's next stage, and its accepted label."""

import random
from collections.abc import Sequence

from django.utils import timezone

from annotator.corpus.models import Sentence, Stage
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Assignment, Audit, Label, Pair, Queue, Source, State, Verdict
from annotator.labelling.slots import holders, move, set_holders
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Event, same_events
from extraction.quality.parts import agreement_parts
from extraction.scoring import Counts, score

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
    assert assignment.answer is not None
    if assignment.queue == Queue.FILTER:
        move(sentence, AFTER_VERDICT[assignment.answer.verdict])
    elif assignment.queue == Queue.ANNOTATE:
        sentence.stage = Stage.ANNOTATE  # someone working alone may correct an accepted one
        advance(project, sentence)
    else:
        events = answer_of(assignment, Translator(project))
        rule = _audit if assignment.queue == Queue.AUDIT else _adjudicate
        rule(project, sentence, events, assignment.answer.note)
        move(sentence, Stage.ACCEPTED)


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
    scores = {**score([(one, other)]), "event": Counts.of(set(one), set(other))}
    first, second = sorted(held, key=lambda assignment: assignment.user_id)
    return Pair.objects.create(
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


def _adjudicate(project: Project, sentence: Sentence, events: Sequence[Event], note: str) -> None:
    _overrule(project, sentence, events, Source.ADJUDICATED, note)


def _audit(project: Project, sentence: Sentence, events: Sequence[Event], note: str) -> None:
    label = Label.objects.get(sentence=sentence)
    standing = Translator(project).events(label.events, label.schema_version)
    changed = not same_events(events, standing)
    sentence.audits.filter(changed=None).update(changed=changed)
    if changed:
        _overrule(project, sentence, events, Source.AUDITED, note)


def _overrule(
    project: Project, sentence: Sentence, events: Sequence[Event], source: Source, note: str
) -> None:
    translator = Translator(project)
    answers = blind_answers(sentence)
    for assignment in answers:
        assignment.overruled = not same_events(events, answer_of(assignment, translator))
        assignment.save(update_fields=["overruled"])
    assisted = any(assignment.assisted for assignment in answers)
    store_labels(project, [(sentence, events)], source, assisted=assisted, note=note)
