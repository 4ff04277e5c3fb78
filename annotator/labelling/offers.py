"""Which sentence a person is offered next. Each look-up is a short walk along one index."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.corpus.models import Film, Lane, Sentence, Split
from annotator.labelling.models import HOLDING, Assignment, Bar, FilmView, Queue, State
from annotator.labelling.slots import slots_in
from annotator.projects.access import active_members
from annotator.projects.models import Member, Project, Role

HELD_OUT_SHARE = 0.2
CONTROL_SHARE = 0.1
_GOLDEN = 0.6180339887498949


def first_offer(member: Member, queue: str, *, lock: bool) -> Sentence | None:
    for sentences in _offers(member, queue):
        if lock:
            sentences = sentences.select_for_update(skip_locked=True, no_key=True)
        for sentence in sentences[:1]:
            return sentence
    return None


def may_adjudicate(member: Member) -> bool:
    return not member.project.reserve_adjudication or member.has_role(Role.ADJUDICATOR)


def open_to(member: Member, queue: str) -> QuerySet[Sentence]:
    """The sentences of a stage that the rules let this person have, once a slot is free."""
    project, user = member.project, member.user_id
    sentences = Sentence.objects.live(project).filter(stage=queue)
    if queue in (Queue.ADJUDICATE, Queue.AUDIT) and not may_adjudicate(member):
        return sentences.none()
    barred = Bar.objects.filter(sentence=OuterRef("pk"), user=user, queue=queue)
    sentences = sentences.filter(~Exists(barred))
    if queue == Queue.ADJUDICATE or (queue == Queue.AUDIT and project.annotations_per_sentence > 1):
        judged = Q(queue__in=(Queue.ANNOTATE, Queue.ADJUDICATE), state=State.SUBMITTED)
        sentences = sentences.filter(~Exists(_this_round().filter(judged, user=user)))
    return sentences


def second_slots(member: Member, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """Narrow `open_to` to what this person may take beside whoever holds the other slot."""
    project, user = member.project, member.user_id
    sentences = sentences.exclude(holder=user)
    # Someone who has seen a suggestion may only sit where a suggestion may be shown.
    saw = Exists(FilmView.objects.filter(film=OuterRef("film"), user=user)) | Exists(
        Assignment.objects.filter(sentence=OuterRef("pk"), user=user, assisted=True)
    )
    unassisted = ~Q(split=Split.TRAIN)
    if not project.both_see_suggestions:
        unassisted |= Exists(_this_round().filter(state__in=HOLDING, assisted=True))
    sentences = sentences.exclude(saw & unassisted)
    settlers = _settlers(project)
    if user in settlers and len(settlers) <= 2:
        others = settlers - {user}
        sentences = sentences.exclude(holder__in=others) if others else sentences.none()
    return sentences


def first_slots(member: Member, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """Narrow `open_to` to what this person may be the first to take."""
    if _settlers(member.project) == {member.user_id}:
        return sentences.none()
    seen = FilmView.objects.filter(user=member.user_id, film__project=member.project_id)
    held_out = list(seen.exclude(film__split=Split.TRAIN).values_list("film", flat=True))
    if not held_out:
        return sentences
    others = Film.objects.filter(project=member.project_id).exclude(split=Split.TRAIN)
    if others.count() == len(held_out):
        return sentences.exclude(lane=Lane.HELD_OUT)
    return sentences.exclude(film__in=held_out)


def _offers(member: Member, queue: str) -> Iterator[QuerySet[Sentence]]:
    sentences = open_to(member, queue)
    if queue == Queue.ANNOTATE:
        if slots_in(member.project, queue) == 2:
            yield second_slots(member, sentences).filter(taken=1).order_by("lane", "rank")
        sentences = first_slots(member, sentences)
    for lane in _lanes():
        yield sentences.filter(taken=0, lane=lane).order_by("rank")


def _lanes() -> tuple[Lane, Lane, Lane]:
    """Multiples of the golden ratio spread evenly, so each lane's share is steady, not lucky."""
    latest = Assignment.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    turn = 1 - latest * _GOLDEN % 1
    if turn < HELD_OUT_SHARE:
        return Lane.HELD_OUT, Lane.CHOSEN, Lane.CONTROL
    if turn < HELD_OUT_SHARE + CONTROL_SHARE:
        return Lane.CONTROL, Lane.CHOSEN, Lane.HELD_OUT
    return Lane.CHOSEN, Lane.CONTROL, Lane.HELD_OUT


def _this_round() -> QuerySet[Assignment]:
    return Assignment.objects.filter(sentence=OuterRef("pk"), round=OuterRef("round"))


def _settlers(project: Project) -> set[int]:
    """Who is counted on to adjudicate, where that is reserved: admins only if nobody else is."""
    if not project.reserve_adjudication or project.annotations_per_sentence == 1:
        return set()
    roles = dict(active_members().filter(project=project).values_list("user", "role"))
    adjudicators = {user for user, role in roles.items() if role == Role.ADJUDICATOR}
    return adjudicators or {user for user, role in roles.items() if role == Role.ADMIN}
