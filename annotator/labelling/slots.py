"""Keeps a sentence's stage and slot count true to its assignments.

Every writer locks the sentence's row first, and a person's membership before that if it needs both.
"""

from django.db.models import QuerySet

from annotator.corpus.models import Sentence, Stage
from annotator.labelling.models import HOLDING, Assignment, Queue, State
from annotator.projects.models import Member, Project


def lock_member(member: Member) -> None:
    """One person's claims and looks happen one at a time, even from two tabs."""
    Member.objects.select_for_update(no_key=True).values_list("pk").get(pk=member.pk)


def lock_sentence(sentence_id: int) -> Sentence:
    return Sentence.objects.select_for_update(no_key=True).get(pk=sentence_id)


def slots_in(project: Project, queue: str) -> int:
    return project.annotations_per_sentence if queue == Queue.ANNOTATE else 1


def holders(sentence: Sentence) -> QuerySet[Assignment]:
    """The assignments that fill the slots of the sentence's present stage."""
    # One round may see several audits, so a finished one frees its slot.
    states = (State.LEASED,) if sentence.stage == Stage.AUDIT else HOLDING
    return Assignment.objects.filter(
        sentence=sentence, round=sentence.round, queue=sentence.stage, state__in=states
    )


def set_holders(sentence: Sentence, users: list[int]) -> None:
    sentence.taken, sentence.holder = len(users), users[0] if len(users) == 1 else 0
    sentence.save(update_fields=["stage", "round", "taken", "holder"])


def move(sentence: Sentence, stage: Stage) -> None:
    sentence.stage = stage
    set_holders(sentence, [])


def end_leases(sentence: Sentence) -> None:
    """Before a sentence is moved from under the people who hold it."""
    if sentence.taken:
        sentence.assignments.filter(state=State.LEASED).update(state=State.EXPIRED)
