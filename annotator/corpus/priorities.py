"""Which films go first, are paused, or are reserved for some people.

They are stored on the project's row, which every request reads anyway. A film that has a priority
keeps its sentences in a pool of their own in the queue's index, so nobody walks past them.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from django.db import transaction

from annotator.core.rows import among, paced
from annotator.corpus.models import COMMON_POOL, Sentence
from annotator.projects.models import Project


class Order(StrEnum):
    FIRST = "first"
    USUAL = "usual"
    PAUSED = "paused"


class Priority(NamedTuple):
    film: int
    order: str = Order.USUAL
    people: tuple[int, ...] = ()  # users; none means everyone

    def admits(self, user: int | None) -> bool:
        return user is None or not self.people or user in self.people


class FilmAccess(NamedTuple):
    """What the priorities mean for one person."""

    pools: tuple[int, ...] = (COMMON_POOL,)  # where their work comes from, in order
    paused: tuple[int, ...] = ()  # films
    barred: tuple[int, ...] = ()  # films that are reserved for others


def priorities_of(project: Project) -> list[Priority]:
    """In the order in which they were set."""
    return [Priority(film, order, tuple(people)) for film, order, people in project.priorities]


def film_access(project: Project, user: int | None = None) -> FilmAccess:
    """Films that go first, then those reserved for them, then the rest. None: reserved or not."""
    priorities = priorities_of(project)
    own = [each for each in priorities if each.admits(user)]
    return FilmAccess(
        (*_films(own, Order.FIRST), *_films(own, Order.USUAL), COMMON_POOL),
        _films(priorities, Order.PAUSED),
        tuple(each.film for each in priorities if not each.admits(user)),
    )


def gather(films: Iterable[int], *, after: int = 0) -> None:
    """Move the films' sentences, past the id `after`, into their own pools. Safe to repeat.

    The caller holds the import lock, as for `disperse`.
    """
    for film in films:
        _move(film, film, after)


def disperse(film: int) -> None:
    _move(film, COMMON_POOL, 0)


def _move(film: int, pool: int, after: int) -> None:
    strays = Sentence.objects.filter(film=film, pk__gt=after).exclude(pool=pool)
    for ids in paced(list(strays.order_by("pk").values_list("pk", flat=True))):
        with transaction.atomic():
            Sentence.objects.filter(pk__in=among(ids)).update(pool=pool)


def _films(priorities: Iterable[Priority], order: Order) -> tuple[int, ...]:
    return tuple(each.film for each in priorities if each.order == order)
