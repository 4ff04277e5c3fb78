"""Every change of a stored sentence's stage. `corpus.initial_stage` chooses a new sentence's first.

A move of one sentence takes a row that the caller has locked. A move of many takes ids, locks
them, checks its condition again, and moves only those that still meet it. Callers pass a few
thousand ids at most, so that annotators never wait long.
"""

import random
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.core import saving
from annotator.core.errors import ConflictError
from annotator.core.rows import among, paced, set_each
from annotator.corpus.initial_stage import place
from annotator.corpus.models import Lane, Origin, Sentence, Split, Stage, Visibility
from annotator.labelling.labels import store_labels
from annotator.labelling.models import (
    Annotation,
    Assignment,
    Flag,
    Label,
    Queue,
    Reopening,
    Source,
    State,
)
from annotator.projects.models import Project
from extraction.events import Event
from extraction.screening.screen import Screen

WAITING = (Stage.UNMATCHED, Stage.FILTER, Stage.ANNOTATE)
BY_SCREENING = (Origin.NONE, Origin.TEMPLATE, Origin.SAMPLE)


def labelled() -> Q:
    """It has an accepted label or an annotation. A verdict of the filter is neither."""
    answers = Annotation.objects.filter(assignment__sentence=OuterRef("pk"))
    label = Label.objects.filter(sentence=OuterRef("pk"))
    return Q(Exists(label)) | Q(Exists(answers.exclude(assignment__queue=Queue.FILTER)))


def answered() -> Q:
    """It has a label, or an answer in any queue."""
    return labelled() | Q(Exists(Annotation.objects.filter(assignment__sentence=OuterRef("pk"))))


def touched(assignments: QuerySet[Assignment] | None = None) -> Q:
    """It has a label or a flag, was sent back, or has been assigned to someone.

    An ended lease counts, because it may hold a draft, or a submit may be on its way.
    `assignments` narrows the assignments that count.
    """
    assignments = Assignment.objects.all() if assignments is None else assignments
    found = Q()
    for rows in (Label.objects, assignments, Flag.objects, Reopening.objects):
        found |= Q(Exists(rows.filter(sentence=OuterRef("pk"))))
    return found


def untouched() -> Q:
    """Only such a sentence may be moved by a template, a model or a repeat of its text."""
    return ~touched()


def set_holders(sentence: Sentence, users: list[int]) -> None:
    """Record who fills the slots of a locked sentence."""
    filled = len(users), users[0] if len(users) == 1 else 0
    if filled != (sentence.taken, sentence.holder):
        sentence.taken, sentence.holder = filled
        saving.update(sentence, "taken", "holder")


def move(sentence: Sentence, stage: Stage) -> None:
    """Move a locked sentence on, once its answers have decided where. Its slots start empty."""
    sentence.stage, sentence.taken, sentence.holder = stage, 0, 0
    saving.update(sentence, "stage", "taken", "holder")


def interrupt(sentence: Sentence, stage: Stage) -> None:
    """Move a locked sentence that people may still hold, or that may wait for an audit."""
    sentence.assignments.filter(state=State.LEASED).update(state=State.EXPIRED)
    sentence.audits.filter(changed=None).delete()
    move(sentence, stage)


def open_round(sentence: Sentence) -> None:
    """Put a locked sentence at the head of the annotation queue, for a new round."""
    sentence.round += 1
    sentence.origin, sentence.rank = sentence.origin or Origin.DIRECT, sentence.rank % 1 - 10
    sentence.save(update_fields=["round", "origin", "rank"])
    interrupt(sentence, Stage.ANNOTATE)


@transaction.atomic
def rescreen(ids: Collection[int], stage: Stage, origin: Origin, lane: Lane) -> int:
    """Move untouched sentences to where today's templates would have put them."""
    free = _lock(ids).filter(untouched(), stage__in=WAITING, origin__in=BY_SCREENING)
    moved = list(free.values_list("pk", flat=True))
    # A rank that a model gave must not follow a sentence into a lane in random order.
    set_each(Sentence, "rank", [(pk, random.random()) for pk in moved])
    return _by_ids(moved).update(stage=stage, origin=origin, lane=lane)


@transaction.atomic
def bring_in(project: Project, ids: Collection[int], *, skip_filter: bool = False) -> int:
    """Queue training sentences that no template matched, but in which a suggestion has events."""
    stage = Stage.FILTER if project.filter_hits and not skip_filter else Stage.ANNOTATE
    missed = _lock(ids).filter(stage=Stage.UNMATCHED, split=Split.TRAIN)
    chosen = {"origin": Origin.MODEL, "lane": Lane.CHOSEN}
    # After `hold_out`, one may have its verdict already, which fills its slot in the filter.
    filtered = missed.filter(answered()).update(stage=Stage.ANNOTATE, **chosen)
    return filtered + missed.update(stage=stage, **chosen)


@transaction.atomic
def withdraw(ids: Collection[int]) -> int:
    """Undo `bring_in` for untouched sentences that still match no template."""
    brought = _lock(ids).filter(untouched(), origin=Origin.MODEL, stage__in=WAITING)
    return brought.filter(matches__isnull=True).update(stage=Stage.UNMATCHED, origin=Origin.NONE)


@transaction.atomic
def hold_out(ids: Collection[int]) -> None:
    """After a move to dev or test: end the leases, and undo the choices that a model made."""
    unlabelled = _lock(ids).exclude(labelled())
    for sentence in unlabelled.filter(taken__gt=0):
        interrupt(sentence, Stage(sentence.stage))
    unlabelled.filter(origin=Origin.MODEL).update(stage=Stage.UNMATCHED, origin=Origin.NONE)


@transaction.atomic
def mark_duplicates(ids: Collection[int]) -> int:
    """Take untouched sentences out of the queue, because another one stands for their text.

    Each remembers only whether it came past the templates, in case its turn comes.
    """
    free = _lock(ids).filter(untouched(), stage__in=WAITING)
    free.exclude(origin=Origin.DIRECT).update(origin=Origin.NONE)
    return free.update(stage=Stage.DUPLICATE, matches=None)


def promote_duplicate(
    sentence: Sentence, project: Project, screen: Screen, *, was_kept: bool = False
) -> bool:
    """Let a duplicate stand for its text, placed as if it had just been imported.

    One that the filter kept before it gave way goes on to annotation, since its verdict stands.
    """
    place(sentence, project, None if sentence.origin == Origin.DIRECT else screen)
    if was_kept:
        if sentence.stage == Stage.UNMATCHED:
            place(sentence, project, None)
        sentence.stage = Stage.ANNOTATE
    names = ("stage", "origin", "matches", "lane", "rank")
    duplicate = Sentence.objects.filter(pk=sentence.pk, stage=Stage.DUPLICATE)
    return bool(duplicate.update(**{name: getattr(sentence, name) for name in names}))


@transaction.atomic
def retire(ids: Collection[int], *, spare: Q | None = None, refuse: Q | None = None) -> None:
    """Remove sentences that a correction took out of their script.

    Those that meet `spare` stay as they are. If another is labelled or meets `refuse`, none goes.
    A touched one keeps its row, out of sight, since its history needs it.
    """
    sentences = _lock(ids).exclude(spare or Q())
    if kept := sentences.filter(labelled() | (refuse or Q())).first():
        raise ConflictError(
            f"“{kept.text[:80]}” has labels, answers, confirmed links or a precedent, "
            "so it stays as it is."
        )
    for sentence in sentences.filter(touched()):
        interrupt(sentence, Stage.UNUSABLE)
    sentences.filter(touched()).update(paragraph=None, visibility=Visibility.REMOVED)
    sentences.filter(untouched()).delete()


@transaction.atomic
def accept_imported(
    project: Project, labels: Sequence[tuple[Sentence, Sequence[Event]]]
) -> set[int]:
    """Store imported labels, except where people have made one or are working on one.

    Returns the ids of the sentences that took theirs. The caller holds the schema.
    """
    by_people = Label.objects.filter(sentence=OuterRef("pk")).exclude(source=Source.IMPORTED)
    idle = _lock([sentence.pk for sentence, _ in labels]).filter(~Exists(by_people), taken=0)
    ids = set(idle.exclude(stage__in=(Stage.ADJUDICATE, Stage.AUDIT)).values_list("pk", flat=True))
    store_labels(project, [label for label in labels if label[0].pk in ids], Source.IMPORTED)
    _by_ids(ids).update(stage=Stage.ACCEPTED)
    return ids


@transaction.atomic
def give_way(ids: Collection[int]) -> set[int]:
    """Take sentences out of the queue, because an imported row or another draft has their text.

    Returns the ids of those that stay, since people have labelled them or are working on them.
    """
    sentences = _lock(ids)
    by_people = Label.objects.filter(sentence=OuterRef("pk")).exclude(source=Source.IMPORTED)
    busy = Q(Exists(by_people)) | Q(taken__gt=0) | Q(stage=Stage.ADJUDICATE)
    sentences.filter(~busy, ~labelled(), stage__in=WAITING).update(stage=Stage.DUPLICATE)
    return set(sentences.filter(busy).values_list("pk", flat=True))


@transaction.atomic
def pass_filter(ids: Collection[int]) -> int:
    """Send sentences from the filter on to annotation without a verdict."""
    waiting = _lock(ids).filter(stage=Stage.FILTER)
    leases = Assignment.objects.filter(sentence__in=waiting, state=State.LEASED)
    leases.update(state=State.EXPIRED)
    return waiting.update(stage=Stage.ANNOTATE, taken=0, holder=0)


@transaction.atomic
def return_to_filter(ids: Collection[int]) -> int:
    """Undo `pass_filter`. A lease in the filter that gave no verdict is no obstacle."""
    work = Assignment.objects.exclude(queue=Queue.FILTER, answer=None)
    return _lock(ids).filter(~touched(work), stage=Stage.ANNOTATE).update(stage=Stage.FILTER)


def follow_filter_setting(project: Project) -> None:
    """Move the hits that wait on the wrong side of the filter, after it was turned on or off."""
    sentences = Sentence.objects.filter(project=project, visibility__in=Visibility.values)
    if project.filter_hits:
        hits = sentences.filter(stage=Stage.ANNOTATE, origin__in=(Origin.TEMPLATE, Origin.MODEL))
    else:
        hits = sentences.filter(stage=Stage.FILTER)
    for ids in paced(list(hits.values_list("pk", flat=True))):
        (return_to_filter if project.filter_hits else pass_filter)(ids)


def _lock(ids: Collection[int]) -> QuerySet[Sentence]:
    """Lock in a statement of its own: on PostgreSQL only a later one sees what it waited for."""
    list(_by_ids(ids).order_by("pk").select_for_update(no_key=True).values_list("pk"))
    return _by_ids(ids)


def _by_ids(ids: Collection[int]) -> QuerySet[Sentence]:
    return Sentence.objects.filter(pk__in=among(ids))
