"""Hand out scenes to link. A film's row is the lock for all its assignments."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, cached_property

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.core.errors import ConflictError
from annotator.core.rows import among
from annotator.corpus.film_text import Entry
from annotator.corpus.models import Film, Sentence
from annotator.corpus.priorities import film_access
from annotator.labelling.blindness import sealed_again
from annotator.labelling.linking.film_events import FilmEvents
from annotator.labelling.linking.models import LinkAnswer, LinkAssignment, Purpose
from annotator.labelling.linking.scenes import (
    FILMS_AT_ONCE,
    Progress,
    accepted_events,
    in_parts,
    on_pages,
    scenes_of,
    waiting_scenes,
)
from annotator.labelling.models import HOLDING, State
from annotator.labelling.sightings import Knowledge
from annotator.labelling.slots import lock_member
from annotator.projects.models import Member, Project, Role
from extraction.errors import InputError

MAX_HELD = 5


def lock_film(film_id: int) -> None:
    Film.objects.select_for_update(no_key=True).get(pk=film_id)


def expire_leases(project: Project) -> None:
    leased = LinkAssignment.objects.filter(project=project, state=State.LEASED)
    if (ended := leased.filter(expires_at__lte=timezone.now())).exists():
        ended.update(state=State.EXPIRED)


def waiting_for_a_second(project: Project) -> list[LinkAssignment]:
    """The sampled scenes that have no second answer yet, and still have a live sentence."""
    firsts = list(_without_a_second(project).order_by("pk"))
    own = Sentence.objects.live_by_id(project.pk)
    own = own.filter(pk__in=among(pk for first in firsts for pk in first.sentences))
    live = set(own.values_list("pk", flat=True)) if firsts else set()
    return [first for first in firsts if live.intersection(first.sentences)]


def _without_a_second(project: Project) -> QuerySet[LinkAssignment]:
    answered = LinkAssignment.objects.filter(first=OuterRef("pk"), state=State.SUBMITTED)
    sampled = LinkAssignment.objects.filter(project=project, state=State.SUBMITTED, sampled=True)
    return sampled.filter(~Exists(answered))


class Desk:
    """One person's view of the Link queue, for one request. It reads each film once."""

    def __init__(self, member: Member) -> None:
        self.member, self.project = member, member.project
        self.own = LinkAssignment.objects.filter(project=self.project, user=member.user_id)
        # Read before any film is, so that a later answer is known to be later.
        self.latest_answer = LinkAnswer.objects.aggregate(latest=Max("pk"))["latest"] or 0
        self.text = cache(self._read)

    def hold(self, count: int) -> list[LinkAssignment]:
        """The person's open scenes, oldest first, topped up to `count`. Renews their leases."""
        expire_leases(self.project)
        if done := [each.pk for each in self._held() if not self._has_work(each)]:
            self._held().filter(pk__in=done).update(state=State.EXPIRED)
        self._held().update(expires_at=self._lease_end())
        held, offers = self._held().count(), self._offers()
        while held < count and (offer := next(offers, None)):
            with transaction.atomic():
                lock_member(self.member)
                lock_film(offer.film_id)
                held = self._held().count()  # another tab may have asked at the same time
                if held < count and self._is_free(offer):
                    self._lease(offer)
                    held += 1
        return list(self._held())

    def open_again(self, film: Film, sentence: int) -> LinkAssignment:
        """Lease the part of a scene that holds a sentence, whether or not it is confirmed."""
        expire_leases(self.project)
        text = self.text(film.pk)
        parts = (p for scene in scenes_of(text) for p in in_parts(self._shown(scene), text.schema))
        part = next((part for part in parts if any(e.id == sentence for e in part)), None)
        if part is None:
            raise InputError("This sentence has no accepted event with a role for a person.")
        offer = self._offer(film.pk, [entry.id for entry in part], Purpose.CORRECT)
        with transaction.atomic():
            lock_film(film.pk)
            if holder := other_holder(offer):
                raise ConflictError(f"{holder.user.username} is linking this scene now.")
            return self._lease(offer)

    def to_link(self, assignment: LinkAssignment) -> list[Entry]:
        """Those of its sentences that still have an accepted event which this person may see."""
        ids = set(assignment.sentences)
        own = (entry for entry in self.text(assignment.film_id).entries if entry.id in ids)
        return [entry for part in in_parts(self._shown(own), self.project.schema) for entry in part]

    def has_offer(self) -> bool:
        return self._held().exists() or next(self._offers(), None) is not None

    @cached_property
    def progress(self) -> Progress:
        return Progress(self.project)

    def _read(self, film: int) -> FilmEvents:
        return accepted_events(self.project, Film.objects.get(pk=film))

    @cached_property
    def _sealed(self) -> set[int]:
        return set(sealed_again(self.member).values_list("pk", flat=True))

    def _shown(self, entries: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in entries if entry.labelled_in not in self._sealed]

    def _held(self) -> QuerySet[LinkAssignment]:
        return self.own.filter(state=State.LEASED).exclude(purpose=Purpose.CORRECT).order_by("pk")

    def _has_work(self, assignment: LinkAssignment) -> bool:
        entries, text = self.to_link(assignment), self.text(assignment.film_id)
        if assignment.purpose == Purpose.COMPARE:
            return bool(entries)
        return not all(map(text.is_confirmed, entries))

    def _lease_end(self) -> datetime:
        return timezone.now() + timedelta(minutes=self.project.lease_minutes)

    def _offers(self) -> Iterator[LinkAssignment]:
        access = film_access(self.project, self.member.user_id)
        closed = {*access.paused, *access.barred}
        return self._in_order(access.pools[:-1], closed)

    def _in_order(self, first: Sequence[int], closed: set[int]) -> Iterator[LinkAssignment]:
        yield from (each for each in self._second_answers() if each.film_id not in closed)
        for film in first:
            if self.progress.waiting.get(film) or film in self.progress.uncounted:
                self.progress.note((text := self._read(film)).film, len(waiting_scenes(text)))
                yield from self._scenes(film)
        # Staying in one film spares the count of them all, and the person knows its cast.
        last = self.own.filter(purpose=Purpose.CONFIRM).values_list("film", flat=True).last()
        if last and last not in closed:
            yield from self._scenes(last)
        progress = self.progress
        films = [film for film, waiting in sorted(progress.waiting.items()) if waiting]
        uncounted = [film for film in progress.uncounted if film not in closed][:FILMS_AT_ONCE]
        for film in (*(film for film in films if film not in closed), *uncounted):
            # Read anew: a count must never be older than the revision that it is stored with.
            text = self._read(film)
            progress.note(text.film, len(waiting_scenes(text)))
            if film != last and progress.waiting[film]:
                yield from self._scenes(film)

    def _scenes(self, film: int) -> Iterator[LinkAssignment]:
        taken = self._taken(film)
        scenes = map(self._shown, waiting_scenes(self.text(film)))
        free = ([entry for entry in scene if entry.id not in taken] for scene in scenes)
        for page in on_pages(free, self.project.schema):
            yield self._offer(film, [entry.id for entry in page], Purpose.CONFIRM)

    def _second_answers(self) -> Iterator[LinkAssignment]:
        free = set(self._sampled().values_list("pk", flat=True))
        for first in (each for each in waiting_for_a_second(self.project) if each.pk in free):
            offer = self._offer(first.film_id, first.sentences, Purpose.COMPARE, first)
            if not self._may_know(first) and self.to_link(offer):
                yield offer

    def _sampled(self) -> QuerySet[LinkAssignment]:
        skipped = Q(state=State.SKIPPED, user=self.member.user_id)
        taken = LinkAssignment.objects.filter(Q(state__in=HOLDING) | skipped, first=OuterRef("pk"))
        return (
            _without_a_second(self.project).filter(~Exists(taken)).exclude(user=self.member.user_id)
        )

    def _may_know(self, first: LinkAssignment) -> bool:
        """Whether they may have seen the scene's proposals or links, here or on an admin's page."""
        own = self.own.filter(film=first.film_id, first=None).values_list("sentences", flat=True)
        if any(set(ids) & set(first.sentences) for ids in own):
            return True
        sentences = Sentence.objects.filter(pk__in=first.sentences)
        is_admin = self.member.has_role(Role.ADMIN)
        return is_admin and sentences.filter(Knowledge.of(self.member).saw_answers()).exists()

    def _taken(self, film: int) -> set[int]:
        """Sentences that someone holds, that this person skipped, or that were just answered."""
        rows = LinkAssignment.objects.filter(
            Q(state=State.LEASED)
            | Q(state=State.SKIPPED, user=self.member.user_id)
            | Q(answer__gt=self.latest_answer),
            film=film,
            first=None,
        )
        return {pk for ids in rows.values_list("sentences", flat=True) for pk in ids}

    def _is_free(self, offer: LinkAssignment) -> bool:
        if offer.first_id:
            return self._sampled().filter(pk=offer.first_id).exists()
        return self._taken(offer.film_id).isdisjoint(offer.sentences)

    def _offer(
        self, film: int, ids: Sequence[int], purpose: Purpose, first: LinkAssignment | None = None
    ) -> LinkAssignment:
        return LinkAssignment(
            project=self.project,
            film_id=film,
            user_id=self.member.user_id,
            sentences=ids,
            purpose=purpose,
            first=first,
            expires_at=self._lease_end(),
            after_answer=self.latest_answer,
        )

    def _lease(self, offer: LinkAssignment) -> LinkAssignment:
        """An earlier lease of the same scene is renewed, since a browser may hold work for it."""
        earlier = self.own.filter(
            film=offer.film_id,
            purpose=offer.purpose,
            first=offer.first,
            state__in=(State.LEASED, State.EXPIRED),
        )
        for same in (each for each in earlier if each.sentences == offer.sentences):
            offer.pk, offer.revision, offer.last_key = same.pk, same.revision, same.last_key
        offer.save()
        return offer


def other_holder(assignment: LinkAssignment) -> LinkAssignment | None:
    """Another person's lease on any of the same sentences."""
    leased = LinkAssignment.objects.filter(
        film=assignment.film_id, first=None, state=State.LEASED, expires_at__gt=timezone.now()
    )
    others = leased.exclude(user=assignment.user_id)
    return next((each for each in others if set(each.sentences) & set(assignment.sentences)), None)
