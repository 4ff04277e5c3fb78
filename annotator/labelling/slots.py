"""The locks on members and sentences, and who holds a sentence's slots.

Every writer locks the sentence's row first, and a person's membership before that if it needs both.
"""

from django.db.models import QuerySet

from annotator.core.prepared import Prepared
from annotator.corpus.models import Sentence
from annotator.labelling.models import HOLDING, Assignment, Queue, State
from annotator.projects.models import Member


def lock_member(member: Member) -> None:
    """One person's claims and looks happen one at a time, even from two tabs."""
    _locked_member(member.pk)


def lock_sentence(sentence_id: int) -> Sentence:
    [sentence] = _locked_sentence(sentence_id)
    return sentence


def holders(sentence: Sentence) -> list[Assignment]:
    """The assignments that fill the slots of the sentence's present stage."""
    return _holders(sentence.pk, sentence.round, queue=sentence.stage)


@Prepared
def _locked_member(pk: int) -> QuerySet[Member, tuple[int]]:
    return Member.objects.select_for_update(no_key=True).filter(pk=pk).values_list("pk")


@Prepared
def _locked_sentence(pk: int) -> QuerySet[Sentence]:
    return Sentence.objects.select_for_update(no_key=True).filter(pk=pk)


@Prepared
def _holders(sentence: int, round: int, *, queue: str) -> QuerySet[Assignment]:
    # One round may see several audits, so a finished one frees its slot.
    states = (State.LEASED,) if queue == Queue.AUDIT else HOLDING
    filling = Assignment.objects.filter(sentence=sentence, round=round, queue=queue)
    return filling.filter(state__in=states).select_related("answer")
