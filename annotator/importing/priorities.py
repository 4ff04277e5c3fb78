"""Give a film a priority: put it first, pause it, or reserve it for some people."""

from collections.abc import Collection

from django.db import transaction

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.corpus.models import COMMON_POOL, Film, Lane, Sentence, Stage
from annotator.corpus.priorities import Order, Priority, disperse, gather, priorities_of
from annotator.importing.lock import import_lock
from annotator.projects.access import active_members
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError

MOST_OPEN = 20  # films that go first or are reserved; each is one more look-up for every offer
MOST_PAUSED = 300


def priority_content(priority: Priority) -> dict[str, object]:
    return {"order": str(priority.order), "people": list(priority.people)}


def set_priority(
    film: Film, order: str, people: Collection[int], *, by: User | None, revision: str | None = None
) -> None:
    """Sentences that people hold already stay with them."""
    project, wanted = film.project, Priority(film.pk, order, tuple(sorted(set(people))))
    with import_lock(project, wait=False):
        project.refresh_from_db(fields=["priorities"])
        stored = priorities_of(project)
        films = project.films.filter(pk__in=[each.film for each in stored])
        existing = set(films.values_list("pk", flat=True))
        by_film = {each.film: each for each in stored if each.film in existing}
        before = by_film.get(film.pk, Priority(film.pk))
        check_revision(
            revision, priority_content(before), priority_content(wanted), "the film's priority"
        )
        names = _names(project, wanted.people)
        if wanted.order != before.order:
            by_film.pop(film.pk, None)  # so that it goes behind the films that are first already
        by_film[film.pk] = wanted
        # The film is listed for as long as its pool has sentences, wherever this is cut short.
        if wanted == Priority(film.pk):
            disperse(film.pk)
            del by_film[film.pk]
        _check_limits(by_film.values())
        if order == Order.PAUSED and before.order != Order.PAUSED:
            _keep_held_out_open(film, by_film.values())
        with transaction.atomic():
            project.priorities = [[*each[:2], list(each.people)] for each in by_film.values()]
            project.save(update_fields=["priorities"])
            if wanted != before:
                details = {"film": film.title, "order": str(order), "people": names or ["everyone"]}
                record(project, "set a film's priority", by=by, **details)
        gather(by_film.keys() & {film.pk})


def _names(project: Project, people: Collection[int]) -> list[str]:
    members = active_members().filter(project=project, user__in=people)
    names = sorted(members.values_list("user__username", flat=True))
    if len(names) < len(people):
        raise InputError("A film can be reserved only for members of the project.")
    if 0 < len(names) < project.annotations_per_sentence:
        raise InputError("Each sentence needs two people, so reserve the film for at least two.")
    return names


def _check_limits(priorities: Collection[Priority]) -> None:
    paused = sum(each.order == Order.PAUSED for each in priorities)
    if paused > MOST_PAUSED:
        raise ConflictError(f"At most {MOST_PAUSED} films can be paused. Archive some scripts.")
    if len(priorities) - paused > MOST_OPEN:
        raise ConflictError(
            f"At most {MOST_OPEN} films can go first or be reserved. Clear some that are finished."
        )


def _keep_held_out_open(film: Film, priorities: Collection[Priority]) -> None:
    """Dev and test can get their share of the queue only while one of their films is open."""
    waiting = Sentence.objects.live(film.project).filter(
        stage__in=(Stage.FILTER, Stage.ANNOTATE), taken__in=(0, 1), lane=Lane.HELD_OUT
    )
    pools = [COMMON_POOL, *(each.film for each in priorities if each.order != Order.PAUSED)]
    others = waiting.filter(pool__in=pools).exclude(film=film)
    if not others.exists() and waiting.filter(film=film).exists():
        raise ConflictError(
            f"{film.title} has the last dev or test sentences that are open, so pausing it would "
            "end their share of the queue. Open or add another dev or test film first."
        )
