"""Accepted sentences that new people train on, and the pass that a project may require."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.corpus.lookup import live_sentences
from annotator.corpus.models import Sentence, Stage, Visibility
from annotator.labelling.answers import answers_in
from annotator.labelling.blindness import reveal
from annotator.labelling.models import Queue
from annotator.labelling.slots import lock_member
from annotator.projects.log import record
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator
from annotator.quality.models import PracticeAnswer, PracticeSentence
from extraction.events import Event, events_to_stored, without_confidence
from extraction.quality.feedback import likeness
from extraction.validation import parse_events

ROUND = 10  # the latest answers that a pass is judged on
MOST_SENTENCES = 200


class Standing(NamedTuple):
    answered: int  # of the latest round
    needed: int
    score: float | None


def usable(project: Project) -> QuerySet[PracticeSentence]:
    """The practice sentences, less those that are archived, being audited or sent back."""
    return PracticeSentence.objects.filter(
        project=project, sentence__visibility=Visibility.LIVE, sentence__stage=Stage.ACCEPTED
    )


@transaction.atomic
def mark(
    project: Project,
    sentence_ids: Sequence[int],
    note: str | None,
    *,
    by: User,
    revision: str | None = None,
) -> None:
    """With no `note`, a sentence that is marked already keeps its own."""
    for sentence in live_sentences(project, sentence_ids):
        if sentence.stage != Stage.ACCEPTED:
            raise ConflictError(
                f"Sentence {sentence.pk} is not accepted, so it has no right answer."
            )
        Sentence.objects.select_for_update(no_key=True).get(pk=sentence.pk)
        current = project.practice_sentences.filter(pk=sentence.pk).values("note").first()
        check_revision(revision, current or {"note": None}, {"note": note}, "the practice note")
        changes = {} if note is None else {"note": note}
        PracticeSentence.objects.update_or_create(changes, sentence=sentence, project=project)
    if project.practice_sentences.count() > MOST_SENTENCES:
        raise ConflictError(f"A project has at most {MOST_SENTENCES} practice sentences.")
    record(project, "marked practice sentences", by=by, sentences=len(sentence_ids))


@transaction.atomic
def unmark(project: Project, sentence_id: int, *, by: User) -> None:
    project.practice_sentences.get(pk=sentence_id).delete()
    if project.practice_mark and not project.practice_sentences.exists():
        raise ConflictError("This is the last practice sentence. Stop requiring a pass first.")
    record(project, "removed a practice sentence", by=by, sentence=sentence_id)


@transaction.atomic
def require_pass(project: Project, pass_mark: float, *, by: User) -> None:
    """Set the score that new people must reach; 0 for none. Who has annotated is let in."""
    if pass_mark and not usable(project).exists():
        raise ConflictError("Mark some accepted sentences as practice first.")
    if pass_mark and not project.practice_mark:
        working = answers_in(project).filter(queue=Queue.ANNOTATE).values("user")
        let_in = project.members.filter(user__in=working, practised_at=None)
        let_in.update(practised_at=timezone.now())
    project.practice_mark = pass_mark
    project.save(update_fields=["practice_mark"])
    record(project, "set the practice pass mark", by=by, mark=pass_mark)


@transaction.atomic
def set_passed(member: Member, *, passed: bool, by: User) -> None:
    """Let a person in without a pass, or have them pass again."""
    member.practised_at = timezone.now() if passed else None
    member.save(update_fields=["practised_at"])
    if not passed:
        _answers_of(member).update(counts=False)
    action = "let someone in without practice" if passed else "asked for practice again"
    record(member.project, action, by=by, person=member.user.username)


def next_sentence(member: Member) -> Sentence | None:
    """The practice sentence that the person has never answered, or answered longest ago."""
    met = _answers_of(member).filter(sentence=OuterRef("pk")).values("pk")[:1]
    order = (F("met").asc(nulls_first=True), "sentence__digest")
    waiting = usable(member.project).annotate(met=Subquery(met)).order_by(*order)
    first = waiting.select_related("sentence").first()
    return first.sentence if first else None


def standing(member: Member) -> Standing:
    scores = _answers_of(member).values_list("score", flat=True)[:ROUND]
    return standing_from(list(scores), usable(member.project).count())


def standing_from(newest_first: Sequence[float], sentences: int) -> Standing:
    latest = newest_first[: min(ROUND, sentences)]
    return Standing(len(latest), min(ROUND, sentences), fmean(latest) if latest else None)


@transaction.atomic
def answer(
    member: Member, sentence_id: int, raw: object, seconds: float = 0
) -> tuple[PracticeAnswer, tuple[Event, ...]]:
    """Score an answer. Returns it with the right events."""
    project = member.project
    lock_member(member)
    sentence = next_sentence(member)
    # Otherwise ten copies of an answer that has just been shown would pass.
    if sentence is None or sentence.pk != sentence_id:
        raise ConflictError("This is no longer your next practice sentence. Reload the page.")
    events = without_confidence(parse_events(raw, sentence.text, project.schema, strict=True))
    reveal(member, [sentence.pk])
    right = Translator(project).events(sentence.label.events, sentence.label.schema_version)
    given = PracticeAnswer.objects.create(
        project=project,
        sentence=sentence,
        user_id=member.user_id,
        events=events_to_stored(events),
        schema_version=project.schema_version,
        score=likeness(events, right),
        seconds=seconds,
    )
    answered, needed, score = standing(member)
    reached = answered == needed and round(score or 0, 9) >= project.practice_mark
    if member.must_practise and reached:
        member.practised_at = timezone.now()
        member.save(update_fields=["practised_at"])
        record(project, "passed the practice", by=member.user)
    return given, right


def _answers_of(member: Member) -> QuerySet[PracticeAnswer]:
    return member.project.practice_answers.filter(user=member.user_id, counts=True).order_by("-pk")
