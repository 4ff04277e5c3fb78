"""Split the sentences that need the active model into chunks, with the head of the queue first."""

from array import array

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from annotator.core import rows
from annotator.corpus.models import Lane, Sentence, Split, Stage
from annotator.corpus.priorities import film_access
from annotator.jobs.models import Job, JobState
from annotator.labelling.models import Label, Suggestion
from annotator.labelling.suggestions import outranking
from annotator.learning.active import StoredModel
from annotator.learning.models import Chunk, LearningState
from annotator.learning.ranks import RANKABLE, SPREAD, WAITING
from annotator.learning.state import lock_state

CHUNK = 500

# The share of the first chunk that each part of the queue gets.
HEADS = {
    (Stage.ANNOTATE, Lane.CHOSEN): 0.6,
    (Stage.ANNOTATE, Lane.CONTROL): 0.1,
    (Stage.FILTER, Lane.CHOSEN): 0.25,
    (Stage.FILTER, Lane.CONTROL): 0.05,
}


def plan(state: LearningState, model: StoredModel) -> None:
    """Make the chunks for the request that `state` shows, unless another worker already has."""
    ids = _in_order(_pending(state, model), film_access(state.project).pools)
    chunks = [
        Chunk(project_id=state.pk, position=n, sentences=some)
        for n, some in enumerate(rows.chunks(ids, CHUNK))
    ]
    with transaction.atomic():
        if lock_state(state.project).planned < state.requested:
            Chunk.objects.filter(project=state.pk).delete()
            Chunk.objects.bulk_create(chunks)
            LearningState.objects.filter(pk=state.pk).update(
                planned=state.requested, planned_version=model.key, planned_chunks=len(chunks)
            )


def claim(job: Job) -> Chunk | None:
    """Claim the first chunk that no other running job holds."""
    others = Job.objects.filter(state=JobState.RUNNING, queue=job.queue).exclude(pk=job.pk)
    free = Chunk.objects.filter(Q(job=None) | ~Q(job__in=others), project=job.project_id)
    while chunk := free.order_by("pk").first():
        if Chunk.objects.filter(pk=chunk.pk, job=chunk.job_id).update(job=job):
            return chunk
    return None


def _pending(state: LearningState, model: StoredModel) -> QuerySet[Sentence]:
    """The unlabelled sentences that lack this model's suggestion, or a rank from it."""
    better = outranking(state.project, model.source, replace_imported=state.replace_imported)
    current = Q(source=model.source, model_version=model.number) | Q(source__in=better)
    unsuggested = ~Exists(Suggestion.objects.filter(current, sentence=OuterRef("pk")))
    unranked = RANKABLE & Q(rank__gte=SPREAD) if state.planned_version == model.key else RANKABLE
    unlabelled = ~Exists(Label.objects.filter(sentence=OuterRef("pk")))
    return Sentence.objects.live(state.project).filter(unlabelled, unsuggested | unranked)


def _in_order(pending: QuerySet[Sentence], pools: tuple[int, ...]) -> "array[int]":
    def ids(sentences: QuerySet[Sentence], *order: str | Case) -> "array[int]":
        return array("q", rows.streamed(sentences.order_by(*order).values_list("pk", flat=True)))

    by_pool = Case(*(When(pool=pool, then=n) for n, pool in enumerate(pools)), default=len(pools))
    first, rest = array("q"), array("q")
    for (stage, lane), share in HEADS.items():
        part = ids(pending.filter(stage=stage, lane=lane), by_pool, "-taken", "rank")
        first += part[: int(share * CHUNK)]
        rest += part[int(share * CHUNK) :]
    missed = Q(stage=Stage.UNMATCHED, split=Split.TRAIN)
    queued = Q(stage__in=WAITING, lane__in=(Lane.CHOSEN, Lane.CONTROL))
    return (
        first
        + rest
        + ids(pending.filter(missed), "pk")
        + ids(pending.exclude(missed | queued), "pk")
    )
