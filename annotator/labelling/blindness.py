"""Whoever has seen a sentence's answers or its suggestion is not given it to label blind.

Any page or download that shows answers, comments, labels or suggestions goes through here first.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.corpus.models import Sentence, Stage
from annotator.labelling.leases import leases_of, take_back
from annotator.labelling.models import Assignment, Bar, FilmView, Queue, State
from annotator.labelling.slots import lock_member
from annotator.projects.models import Member

# A sentence at one of these stages may still be handed out for a blind answer in this round.
UNDECIDED = (Stage.UNMATCHED, Stage.FILTER, Stage.NO_EVENT, Stage.UNUSABLE, Stage.ANNOTATE)


def sealed(member: Member, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """Those whose answers and comments this person must not be shown until they `reveal` them."""
    mine = Q(sentence=OuterRef("pk"), user=member.user_id, queue=Queue.ANNOTATE)
    answered = Assignment.objects.filter(mine, round=OuterRef("round"), state=State.SUBMITTED)
    revealed = Bar.objects.filter(mine, saw_answers=True)
    return sentences.filter(~Exists(answered), ~Exists(revealed), stage__in=UNDECIDED)


def sealed_again(member: Member) -> QuerySet[Sentence]:
    """Sent back, and sealed for this person: the only sealed ones with a label or two answers."""
    reopened = member.project.reopenings.values("sentence")
    return sealed(member, Sentence.objects.filter(pk__in=reopened))


@transaction.atomic
def reveal(member: Member, sentence_ids: Iterable[int]) -> None:
    """Call before showing these sentences' answers: the person gives up labelling them blind."""
    lock_member(member)
    ids = list(sentence_ids)
    bars = [
        Bar(sentence_id=pk, user_id=member.user_id, queue=Queue.ANNOTATE, saw_answers=True)
        for pk in ids
    ]
    Bar.objects.bulk_create(bars, ignore_conflicts=True)
    take_back(member.project, leases_of(member).filter(queue=Queue.ANNOTATE, sentence__in=ids))


@transaction.atomic
def note_labels_seen(member: Member) -> None:
    """Call before showing accepted labels in bulk. It costs only the sentences sent back."""
    lock_member(member)
    member.labels_seen_at = timezone.now()
    member.save(update_fields=["labels_seen_at"])
    reopened = member.project.reopenings.filter(sentence__stage=Stage.ANNOTATE)
    if member.project.annotations_per_sentence > 1:
        reveal(member, reopened.values_list("sentence", flat=True))


@transaction.atomic
def note_suggestions_seen(member: Member, film_ids: Iterable[int]) -> None:
    """Call before showing suggestions outside an assignment."""
    lock_member(member)
    ids = list(film_ids)
    views = [FilmView(film_id=pk, user_id=member.user_id) for pk in ids]
    FilmView.objects.bulk_create(views, ignore_conflicts=True)
    blind = leases_of(member).filter(queue=Queue.ANNOTATE, assisted=False)
    seen = FilmView.objects.filter(user=member.user_id).values("film")
    take_back(member.project, blind.filter(sentence__film__in=seen))
