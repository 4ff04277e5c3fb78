"""Which sentence a person is offered next. Each look-up is a short walk along one index."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotator.core.prepared import Prepared
from annotator.corpus.models import COMMON_POOL, Film, Lane, Sentence, Split, Visibility
from annotator.corpus.priorities import FilmAccess, film_access
from annotator.labelling.models import HOLDING, Assignment, Exclusion, Queue, State
from annotator.labelling.sightings import Knowledge
from annotator.projects.access import active_members
from annotator.projects.models import Member, Project, Role
from extraction.selection.shares import CONTROL_SHARE, HELD_OUT_SHARE

_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: a float is too coarse for large ids


@dataclass(frozen=True)
class Eligibility:
    """All that the rules need to know about a person in a project."""

    project: int
    user: int
    knowledge: Knowledge
    may_adjudicate: bool
    both_see_suggestions: bool
    settlers: frozenset[int]
    saw_all_held_out: bool  # has read the suggestions of every dev and test film
    labelling: FilmAccess
    deciding: FilmAccess  # adjudicators and admins may decide in any film

    @classmethod
    def of(cls, member: Member) -> "Eligibility":
        project = member.project
        knowledge = Knowledge.of(member)
        held_out = set(_held_out(project.pk)) if knowledge.films else set()
        access = film_access(project, member.user_id)
        return cls(
            project.pk,
            member.user_id,
            knowledge,
            not project.reserve_adjudication or member.has_role(Role.ADJUDICATOR),
            project.both_see_suggestions,
            _settlers(project),
            bool(held_out) and held_out <= set(knowledge.films),
            access,
            film_access(project) if member.has_role(Role.ADJUDICATOR) else access,
        )

    def films(self, queue: str) -> FilmAccess:
        return self.labelling if queue in (Queue.FILTER, Queue.ANNOTATE) else self.deciding

    def may_take(
        self, queue: str, taken: int, among: Collection[int] | None = None
    ) -> QuerySet[Sentence]:
        """The sentences of a queue, with `taken` slots filled, that the rules let them have."""
        if among is None:
            sentences = Sentence.objects.filter(project=self.project)
        else:
            sentences = Sentence.objects.by_id(self.project).filter(pk__in=among)
        sentences = sentences.filter(
            ~Exists(Exclusion.objects.filter(sentence=OuterRef("pk"), user=self.user, queue=queue)),
            visibility=Visibility.LIVE,
            stage=queue,
            taken=taken,
        ).exclude(film__in=self.films(queue).barred)
        if queue == Queue.ANNOTATE:
            if not self.knowledge.annotates:
                return sentences.none()
            slots = self._second_slots(sentences) if taken else self._first_slots(sentences)
            return slots.exclude(self.knowledge.not_blind())
        if taken or (queue != Queue.FILTER and not self.may_adjudicate):
            return sentences.none()
        if queue == Queue.FILTER or (queue == Queue.AUDIT and self.knowledge.alone):
            return sentences
        judged = Q(queue__in=(Queue.ANNOTATE, Queue.ADJUDICATE), state=State.SUBMITTED)
        return sentences.filter(~Exists(_this_round().filter(judged, user=self.user)))

    def _first_slots(self, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
        if self.settlers == {self.user}:
            return sentences.none()
        return sentences.exclude(~Q(split=Split.TRAIN) & self.knowledge.saw_suggestion())

    def _second_slots(self, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
        if self.knowledge.alone or self.settlers == {self.user}:
            return sentences.none()
        # The last two who could settle a sentence must not both annotate it.
        last_two = self.settlers if self.user in self.settlers and len(self.settlers) == 2 else ()
        sentences = sentences.exclude(holder__in={self.user, *last_two})
        # Someone who has seen a suggestion may only sit where a suggestion may be shown.
        unassisted = ~Q(split=Split.TRAIN)
        if not self.both_see_suggestions:
            unassisted |= Q(Exists(_this_round().filter(state__in=HOLDING, assisted=True)))
        return sentences.exclude(self.knowledge.saw_suggestion() & unassisted)


def first_offer(eligibility: Eligibility, queue: str, *, lock: bool) -> Sentence | None:
    """Sentences that someone has begun are finished before new ones start."""
    for lane in _lanes(eligibility, queue):
        if sentence := _head.first(eligibility=eligibility, queue=queue, lane=lane, lock=lock):
            return sentence
    return None


@Prepared
def _head(
    *, eligibility: Eligibility, queue: str, lane: Lane | None, lock: bool
) -> QuerySet[Sentence]:
    """One query, which walks the person's pools in order and stops at the first with an offer."""

    def locked(sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
        return sentences.select_for_update(skip_locked=True, no_key=True) if lock else sentences

    if lane is None:
        sentences = eligibility.may_take(queue, 1).order_by("lane", "rank")
    else:
        sentences = eligibility.may_take(queue, 0).filter(lane=lane).order_by("rank")
    access = eligibility.films(queue)
    # A paused film's new sentences lie in the common pool until their import ends.
    common = sentences.filter(pool=COMMON_POOL).exclude(film__in=access.paused)
    pools = [*(sentences.filter(pool=pool) for pool in access.pools[:-1]), common]
    if len(pools) == 1 or sentences.query.is_empty():
        return locked(common)[:1]
    heads = (Subquery(locked(pool).values("pk")[:1]) for pool in pools)
    return locked(Sentence.objects.filter(pk=Coalesce(*heads)))


def _lanes(eligibility: Eligibility, queue: str) -> Iterator[Lane | None]:
    """The lanes to try, in order. None stands for the sentences that have one slot taken.

    The latest assignment's id picks the lane that is due. Multiples of the golden ratio spread
    evenly, so each lane's share is steadier than a random draw would make it.
    """
    yield None
    turn = 1 - (_latest_assignment.first() or 0) * _GOLDEN % 2**64 / 2**64
    due = Lane.CONTROL if turn < HELD_OUT_SHARE + CONTROL_SHARE else Lane.CHOSEN
    for lane in dict.fromkeys([Lane.HELD_OUT if turn < HELD_OUT_SHARE else due, *Lane]):
        # Walking a whole lane only to refuse each sentence would be slow.
        if not (lane == Lane.HELD_OUT and queue == Queue.ANNOTATE and eligibility.saw_all_held_out):
            yield lane


@Prepared
def _latest_assignment() -> QuerySet[Assignment, int]:
    return Assignment.objects.order_by("-pk").values_list("pk", flat=True)[:1]


@Prepared
def _held_out(project: int) -> QuerySet[Film, int]:
    films = Film.objects.filter(project=project).exclude(split=Split.TRAIN)
    return films.values_list("pk", flat=True)


def _this_round() -> QuerySet[Assignment]:
    return Assignment.objects.filter(sentence=OuterRef("pk"), round=OuterRef("round"))


def _settlers(project: Project) -> frozenset[int]:
    """Who is counted on to adjudicate, where that is reserved: admins only if nobody else is."""
    if not project.reserve_adjudication or project.annotations_per_sentence == 1:
        return frozenset()
    roles = dict(active_members().filter(project=project).values_list("user", "role"))
    counted_on = Role.ADJUDICATOR if Role.ADJUDICATOR in roles.values() else Role.ADMIN
    return frozenset(user for user, role in roles.items() if role == counted_on)
