"""Cut the sentences that the live model has yet to read into chunks, the queue's head first."""

from array import array

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.corpus.models import Lane, Sentence, Split, Stage
from annotator.jobs.models import Job, JobState
from annotator.labelling.models import Label, Suggestion
from annotator.learning.learners import lock_learner
from annotator.learning.models import Chunk, Learner
from annotator.learning.ranks import RANKABLE, SPREAD, WAITING

CHUNK = 500

# The share of the first chunk that each part of the queue gets.
HEADS = {
    (Stage.ANNOTATE, Lane.CHOSEN): 0.6,
    (Stage.ANNOTATE, Lane.CONTROL): 0.1,
    (Stage.FILTER, Lane.CHOSEN): 0.25,
    (Stage.FILTER, Lane.CONTROL): 0.05,
}


def plan(learner: Learner, version: int) -> None:
    """Answer the call that `learner` saw, unless another worker has by now."""
    ids = _in_order(_unread(learner, version))
    chunks = [
        Chunk(project_id=learner.pk, position=n, sentences=ids[start : start + CHUNK].tolist())
        for n, start in enumerate(range(0, len(ids), CHUNK))
    ]
    with transaction.atomic():
        if lock_learner(learner.project).planned < learner.requested:
            Chunk.objects.filter(project=learner.pk).delete()
            Chunk.objects.bulk_create(chunks)
            Learner.objects.filter(pk=learner.pk).update(
                planned=learner.requested, planned_version=version, planned_chunks=len(chunks)
            )


def claim(job: Job) -> Chunk | None:
    """The first chunk that no other running job holds."""
    others = Job.objects.filter(state=JobState.RUNNING, queue=job.queue).exclude(pk=job.pk)
    free = Chunk.objects.filter(Q(job=None) | ~Q(job__in=others), project=job.project_id)
    while chunk := free.order_by("pk").first():
        if Chunk.objects.filter(pk=chunk.pk, job=chunk.job_id).update(job=job):
            return chunk
    return None


def _unread(learner: Learner, version: int) -> QuerySet[Sentence]:
    """A labelled sentence gets nothing: sent back, it would be shown its own label as learnt."""
    settled = Q(model_version=version)
    if not learner.replace_imported:
        settled |= Q(model_version=None)
    unsuggested = ~Exists(Suggestion.objects.filter(settled, sentence=OuterRef("pk")))
    unranked = RANKABLE & Q(rank__gte=SPREAD) if learner.planned_version == version else RANKABLE
    unlabelled = ~Exists(Label.objects.filter(sentence=OuterRef("pk")))
    return Sentence.objects.live(learner.project).filter(unlabelled, unsuggested | unranked)


def _in_order(unread: QuerySet[Sentence]) -> "array[int]":
    def ids(sentences: QuerySet[Sentence], *order: str) -> "array[int]":
        return array("q", sentences.order_by(*order).values_list("pk", flat=True).iterator())

    first, rest = array("q"), array("q")
    for (stage, lane), share in HEADS.items():
        part = ids(unread.filter(stage=stage, lane=lane), "-taken", "rank")
        first += part[: int(share * CHUNK)]
        rest += part[int(share * CHUNK) :]
    missed = Q(stage=Stage.UNMATCHED, split=Split.TRAIN)
    queued = Q(stage__in=WAITING, lane__in=(Lane.CHOSEN, Lane.CONTROL))
    return (
        first + rest + ids(unread.filter(missed), "pk") + ids(unread.exclude(missed | queued), "pk")
    )
