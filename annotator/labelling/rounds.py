"""What admins and jobs may do to a sentence's place in the protocol."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.corpus.models import Origin, Sentence, Stage, Visibility
from annotator.labelling.models import Assignment, Audit, Bar, Label, Queue, Reopening, State
from annotator.labelling.settling import advance
from annotator.labelling.slots import end_leases, lock_sentence, move
from annotator.projects.log import record
from annotator.projects.models import Project
from annotator.projects.versions import hold_schema

CHUNK = 1000


def send_back(
    project: Project, sentence_ids: Iterable[int], *, by: User | None, reason: str = ""
) -> int:
    """Open a new round for each sentence. Its accepted label stands until that round ends."""
    sent = sum(_reopen(project, pk, by, reason) for pk in sentence_ids)
    record(project, "sent sentences back", by=by, sentences=sent)
    return sent


@transaction.atomic
def _reopen(project: Project, sentence_id: int, by: User | None, reason: str) -> bool:
    sentence = _lock(project, sentence_id)
    if sentence.stage == Stage.DUPLICATE:
        return False
    if sentence.stage == Stage.ANNOTATE and not sentence.taken:
        sentence.bars.filter(saw_answers=False).delete()
        return False
    end_leases(sentence)
    sentence.audits.filter(changed=None).delete()
    sentence.bars.filter(saw_answers=False).delete()
    if project.annotations_per_sentence == 1:
        sentence.bars.all().delete()  # someone working alone has nobody to be blind to
    elif label := Label.objects.filter(sentence=sentence).first():
        saw = project.members.filter(labels_seen_at__gte=label.at).values_list("user", flat=True)
        bars = [
            Bar(sentence=sentence, user_id=u, queue=Queue.ANNOTATE, saw_answers=True) for u in saw
        ]
        Bar.objects.bulk_create(bars, ignore_conflicts=True)
    sentence.round += 1
    sentence.origin, sentence.rank = sentence.origin or Origin.DIRECT, sentence.rank % 1 - 10
    sentence.save(update_fields=["origin", "rank"])
    move(sentence, Stage.ANNOTATE)
    Reopening.objects.create(
        project=project, sentence=sentence, round=sentence.round, user=by, reason=reason
    )
    return True


@transaction.atomic
def set_aside(project: Project, sentence_id: int, *, by: User | None) -> None:
    """End a round that cannot be finished. An earlier accepted label stays."""
    sentence = _lock(project, sentence_id)
    if sentence.stage not in Queue.values:
        raise ConflictError("This sentence is not waiting for anyone.")
    end_leases(sentence)
    sentence.audits.filter(changed=None).delete()
    labelled = Label.objects.filter(sentence=sentence).exists()
    move(sentence, Stage.ACCEPTED if labelled else Stage.UNUSABLE)
    record(project, "set a sentence aside", by=by, sentence=sentence_id)


@transaction.atomic
def queue_audit(project: Project, sentence_id: int, reason: str) -> bool:
    sentence = _lock(project, sentence_id)
    if sentence.stage != Stage.ACCEPTED:
        return False
    Audit.objects.create(project=project, sentence=sentence, random=False, reason=reason)
    move(sentence, Stage.AUDIT)
    return True


def follow_settings(project: Project) -> None:
    """Move on the sentences that the project's settings no longer hold back."""
    sentences = Sentence.objects.filter(project=project, visibility__in=Visibility.values)
    if not project.filter_hits:
        waiting = sentences.filter(stage=Stage.FILTER)
        while ids := list(waiting.values_list("pk", flat=True)[:CHUNK]):
            with transaction.atomic():
                waiting.filter(pk__in=ids).update(stage=Stage.ANNOTATE, taken=0, holder=0)
                leases = Q(sentence__in=ids, queue=Queue.FILTER, state=State.LEASED)
                Assignment.objects.filter(leases).update(state=State.EXPIRED)
    if project.annotations_per_sentence == 1:
        for pk in list(
            sentences.filter(stage=Stage.ANNOTATE, taken=1).values_list("pk", flat=True)
        ):
            with transaction.atomic():
                hold_schema(project)
                sentence = lock_sentence(pk)
                if sentence.stage == Stage.ANNOTATE:
                    advance(project, sentence)


def _lock(project: Project, sentence_id: int) -> Sentence:
    return Sentence.objects.live(project).select_for_update(no_key=True).get(pk=sentence_id)
