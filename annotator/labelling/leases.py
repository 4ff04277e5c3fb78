"""Handing work out, and taking it back."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotator.core import saving
from annotator.core.prepared import Prepared
from annotator.corpus.models import Lane, Origin, Sentence, Visibility
from annotator.labelling.hints import suggest
from annotator.labelling.models import Assignment, Queue, Seen, State
from annotator.labelling.offers import Eligibility, first_offer
from annotator.labelling.settling import advance
from annotator.labelling.sightings import Knowledge, record_sightings
from annotator.labelling.slots import holders, lock_member, lock_sentence
from annotator.labelling.stages import set_holders
from annotator.projects.models import Member, Project
from annotator.projects.versions import hold_schema

MAX_HELD = 50


def lease_end(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def hold(member: Member, queue: str, count: int = 1) -> list[Assignment]:
    """The person's open assignments in a queue, oldest first, topped up to `count`.

    Their drafts whose leases ended come back before anything new.
    """
    project = member.project
    expire_leases(project)
    with transaction.atomic():
        lock_member(member)
        held = sorted(_held(member.user_id, project.pk, queue=queue), key=lambda a: a.pk)[:count]
        if held:
            end = lease_end(project)
            Assignment.objects.filter(pk__in=[a.pk for a in held]).update(expires_at=end)
            for assignment in held:
                assignment.expires_at = end
        if len(held) == count:
            return held
        for assignment in _left_drafts(member.user_id, project.pk, queue=queue):
            assignment.project, assignment.sentence = project, lock_sentence(assignment.sentence_id)
            if len(held) < count and reclaim(member, assignment):
                held.append(assignment)
        eligibility = Eligibility.of(member)
        while len(held) < count and (sentence := first_offer(eligibility, queue, lock=True)):
            held.append(lease(member, sentence, eligibility.knowledge))
    return held


def lease(member: Member, sentence: Sentence, knowledge: Knowledge | None = None) -> Assignment:
    """Give the person a free slot of a locked sentence that the rules offer them."""
    project = member.project
    others = holders(sentence) if sentence.taken else []
    seat = {"user_id": member.user_id, "queue": sentence.stage, "round": sentence.round}
    # One who gets a sentence back gets the same assignment: its draft, and any submit still on
    # its way, stay good.
    earlier = _expired.first(sentence.pk, sentence.round, member.user_id, queue=sentence.stage)
    assignment = earlier or Assignment(schema_version=project.schema_version, **seat)
    assignment.project, assignment.sentence, assignment.lane = project, sentence, sentence.lane
    assignment.state, assignment.expires_at = State.LEASED, lease_end(project)
    assignment.slot = 1 - others[0].slot if others else 0
    assignment.guidelines_version = project.guidelines_version
    if assignment.queue == Queue.ANNOTATE:
        ranked_because = suggest(member, assignment, others, knowledge or Knowledge.of(member))
        assignment.reason = _why_offered(sentence, ranked_because)
    elif assignment.queue != Queue.FILTER:
        record_sightings(member, Seen.ANSWERS, [sentence.digest])
        take_back_informed(member)
        waiting = sentence.audits.filter(changed=None).values_list("reason", flat=True)
        assignment.reason = waiting.first() or ""
    if earlier:
        assignment.save()
    else:
        saving.create(assignment)
    set_holders(sentence, [member.user_id, *(other.user_id for other in others)])
    return assignment


def reclaim(member: Member, assignment: Assignment) -> bool:
    """Lease an ended assignment again, if its locked sentence could be offered to them now."""
    sentence = assignment.sentence
    if member.must_practise or sentence.taken > 1 or sentence.round != assignment.round:
        return False
    eligibility = Eligibility.of(member)
    if not eligibility.may_take(assignment.queue, sentence.taken, [sentence.pk]).exists():
        return False
    if assignment.queue == Queue.ANNOTATE:
        assignment.assisted |= eligibility.knowledge.is_informed(sentence.pk, assisted=False)
    others = holders(sentence)
    assignment.state, assignment.expires_at = State.LEASED, lease_end(member.project)
    assignment.slot = 1 - others[0].slot if others else 0
    assignment.save(update_fields=["state", "expires_at", "slot", "assisted"])
    set_holders(sentence, [member.user_id, *(other.user_id for other in others)])
    return True


@transaction.atomic
def release(member: Member, assignment: Assignment, *, only_ahead: bool) -> None:
    """Hand a lease back, unless it is in use, perhaps in another tab."""
    lock_member(member)
    unused = leases_of(member).filter(pk=assignment.pk, draft__isnull=True)
    take_back(
        member.project, _except_open(unused, member, assignment.queue) if only_ahead else unused
    )


def keep_only_open(member: Member, queue: str) -> None:
    """Take back all the person's leases but the one that `next` gives them in this queue."""
    take_back(member.project, _except_open(leases_of(member), member, queue))


def _except_open(leases: QuerySet[Assignment], member: Member, queue: str) -> QuerySet[Assignment]:
    held = sorted(a.pk for a in _held(member.user_id, member.project_id, queue=queue))
    return leases.exclude(pk__in=held[:1])


def leases_of(member: Member) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        user=member.user_id, project=member.project_id, state=State.LEASED
    )


def expire_leases(project: Project) -> None:
    now = timezone.now()
    if _any_ended(project.pk, now):
        take_back(project, _ended(project.pk, now))


def take_back_informed(member: Member) -> None:
    """After a sighting, take back the sentences that the person can no longer answer blind."""
    if held := _open_slots(member.user_id, member.project_id):
        knows = Knowledge.of(member).is_informed
        ids = [pk for pk, sentence, assisted in held if knows(sentence, assisted=assisted)]
        take_back(member.project, Assignment.objects.filter(pk__in=ids))


def take_back(project: Project, leases: QuerySet[Assignment]) -> None:
    """Return leased slots to the queue."""
    for pk, sentence_id in sorted(leases.values_list("pk", "sentence"), key=lambda row: row[1]):
        with transaction.atomic():
            hold_schema(project)
            sentence = lock_sentence(sentence_id)
            if leases.filter(pk=pk, state=State.LEASED).update(state=State.EXPIRED):
                advance(project, sentence)


def _why_offered(sentence: Sentence, ranked_because: str | None) -> str:
    if sentence.round > 1:
        return "sent back"
    if sentence.origin == Origin.SAMPLE:
        return "random sample of unmatched sentences"
    if sentence.lane == Lane.HELD_OUT:
        return "held-out film, in random order"
    if sentence.lane == Lane.CONTROL:
        return "random control"
    if ranked_because:
        return ("no template matched; " if sentence.origin == Origin.MODEL else "") + ranked_because
    if sentence.rank >= 0:
        return "no model had ranked it"
    return "spread over types and films" if sentence.rank >= -1 else "the model's order"


@Prepared
def own_assignment(pk: int, user: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(pk=pk, user=user)


@Prepared
def _held(user: int, project: int, *, queue: str) -> QuerySet[Assignment]:
    leases = Assignment.objects.filter(user=user, project=project, state=State.LEASED, queue=queue)
    return leases.filter(sentence__visibility=Visibility.LIVE).select_related("sentence")


@Prepared
def _left_drafts(user: int, project: int, *, queue: str) -> QuerySet[Assignment]:
    ended = Assignment.objects.filter(user=user, project=project, state=State.EXPIRED, queue=queue)
    waiting = ended.filter(sentence__stage=queue, sentence__round=F("round"), sentence__taken__lt=2)
    return waiting.filter(draft__isnull=False).order_by("sentence")


def _ended(project: int, now: datetime) -> QuerySet[Assignment]:
    return Assignment.objects.filter(project=project, state=State.LEASED, expires_at__lte=now)


@Prepared
def _any_ended(project: int, now: datetime) -> QuerySet[Assignment, tuple[int]]:
    return _ended(project, now).values_list("pk")[:1]


@Prepared
def _expired(sentence: int, round: int, user: int, *, queue: str) -> QuerySet[Assignment]:
    seat = Assignment.objects.filter(sentence=sentence, round=round, queue=queue, user=user)
    return seat.filter(state=State.EXPIRED)


@Prepared
def _open_slots(user: int, project: int) -> QuerySet[Assignment, tuple[int, int, bool]]:
    leases = Assignment.objects.filter(user=user, project=project, state=State.LEASED)
    return leases.filter(queue=Queue.ANNOTATE).values_list("pk", "sentence", "assisted")
