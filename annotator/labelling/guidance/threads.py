"""Replies to flags. A reply may give the answer away, so reading one counts as seeing answers."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Literal, TypedDict

from django.db import transaction
from django.utils import timezone

from annotator.core.errors import ConflictError
from annotator.corpus.models import Sentence, Stage
from annotator.labelling.blindness import open_up, reveal, sealed
from annotator.labelling.guidance.models import Reply
from annotator.labelling.models import Flag
from annotator.labelling.sightings import Knowledge
from annotator.labelling.slots import lock_member
from annotator.projects.log import record
from annotator.projects.models import Member

MOST_REPLIES = 100  # in one thread

# What a person gives up by reading: labelling the sentence, or correcting their answer to it.
Cost = Literal["slot", "correction"]


class ReplyJson(TypedDict):
    person: str
    text: str
    at: datetime


def replies_json(replies: Iterable[Reply], *, for_author: bool) -> list[ReplyJson]:
    """A flag's author is shown only those that they have chosen to read."""
    return [
        {"person": reply.user.username, "text": reply.text, "at": reply.at}
        for reply in sorted(replies, key=lambda reply: reply.pk)
        if not (for_author and reply.unread)
    ]


def costs_of_reading(member: Member, sentence_ids: Collection[int]) -> dict[int, Cost]:
    knowledge = Knowledge.of(member)
    if knowledge.alone or not knowledge.annotates:
        return {}
    unseen = Sentence.objects.filter(pk__in=sentence_ids).exclude(knowledge.saw_answers())
    costs: dict[int, Cost] = dict.fromkeys(
        unseen.filter(stage=Stage.ANNOTATE).values_list("pk", flat=True), "correction"
    )
    for pk in sealed(member, unseen).values_list("pk", flat=True):
        costs[pk] = "slot"
    return costs


@transaction.atomic
def reply(flag: Flag, text: str, *, by: Member, resolve: bool = False) -> None:
    """Add to a thread. Its author's own message puts the flag back on the admins' list."""
    is_author = flag.user_id == by.user_id
    lock_member(by)
    if not is_author and not open_up(by, [flag.sentence_id]):
        raise ConflictError("You may still annotate this sentence. Reveal it before you reply.")
    same_flag = Flag.objects.filter(pk=flag.pk)
    [resolved_at] = same_flag.select_for_update(no_key=True).values_list("resolved_at", flat=True)
    earlier = list(flag.replies.order_by("pk").values_list("user", "text"))
    if earlier[-1:] == [(by.user_id, text)]:  # a retry
        return
    if len(earlier) >= MOST_REPLIES:
        raise ConflictError(f"A flag takes at most {MOST_REPLIES} replies.")
    flag.replies.create(user_id=by.user_id, text=text, unread=not is_author)
    if resolve or is_author:
        same_flag.update(resolved_at=(resolved_at or timezone.now()) if resolve else None)
    record(by.project, "replied to a flag", by=by.user, sentence=flag.sentence_id)


@transaction.atomic
def read_replies(flag: Flag, *, by: Member, give_up_slot: bool) -> None:
    """The flag's author opens the new replies. One who may still label the sentence must say so."""
    lock_member(by)
    if not (unread := list(flag.replies.filter(unread=True).values_list("pk", flat=True))):
        return
    if not give_up_slot and "slot" in costs_of_reading(by, [flag.sentence_id]).values():
        raise ConflictError(
            "You may still annotate this sentence. Answer it first, or leave it to others.",
            code="sealed",
        )
    reveal(by, [flag.sentence_id])
    flag.replies.filter(pk__in=unread).update(unread=False)
