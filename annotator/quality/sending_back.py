"""Sending one person's work back for another round."""

from collections.abc import Iterator

from django.db.models import F, Q, QuerySet

from annotator.accounts.models import User
from annotator.corpus.models import Visibility
from annotator.labelling.answers import answers_in
from annotator.labelling.models import Assignment, Queue, Source
from annotator.labelling.rounds import send_back
from annotator.labelling.sightings import blind_members
from annotator.projects.models import Project
from annotator.quality.people import HASTY
from extraction.progress import Progress

_CHECKED = Q(sentence__label__decided_by__isnull=False) | Q(
    sentence__label__source__in=(Source.ADJUDICATED, Source.AUDITED, Source.CORRECTED)
)
SCOPES = {
    "hasty": HASTY,
    "unchecked": ~_CHECKED,
    "all": Q(),
}


def work_of(project: Project, user_id: int, scope: str) -> QuerySet[Assignment]:
    """The person's annotations that still count."""
    return answers_in(project).filter(
        SCOPES[scope],
        user=user_id,
        queue=Queue.ANNOTATE,
        round=F("sentence__round"),
        sentence__visibility=Visibility.LIVE,
    )


def send_work_back(
    project: Project,
    work: QuerySet[Assignment],
    person: User,
    *,
    by: User | None,
    progress: Progress,
) -> int:
    """The person is kept from the new round, if enough others are there to take it."""
    ids = list(work.order_by("pk").values_list("sentence", flat=True))
    others = blind_members(project).exclude(user=person).count()

    def each_sentence() -> Iterator[int]:
        for done, pk in enumerate(ids):
            progress(done / len(ids), f"Sent back {done:,} of {len(ids):,}")
            yield pk

    reason = f"The work of {person.username} was sent back."
    keep_from = person if others >= project.annotations_per_sentence else None
    return send_back(project, each_sentence(), by=by, reason=reason, keep_from=keep_from)
