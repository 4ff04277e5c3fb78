"""What admins and jobs may do to a sentence's place in the protocol."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import QuerySet

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.corpus.models import Sentence, Stage, Visibility
from annotator.labelling.models import Audit, Label, Queue
from annotator.labelling.settling import advance
from annotator.labelling.slots import lock_sentence
from annotator.labelling.stages import follow_filter_setting, interrupt, move, open_round
from annotator.projects.log import record
from annotator.projects.models import Project
from annotator.projects.versions import hold_schema


def send_back(
    project: Project,
    sentence_ids: Iterable[int],
    *,
    by: User | None,
    reason: str = "",
    keep_from: User | None = None,
) -> int:
    """Open a new round for each sentence. Its accepted label stands until that round ends.

    Sentences that are not live are passed over. `keep_from` is not offered the new round.
    """
    sent = 0
    for pk in sentence_ids:
        with transaction.atomic():
            sentence = _live(project).filter(pk=pk).first()
            if sentence is None or sentence.stage == Stage.DUPLICATE:
                continue
            sentence.exclusions.all().delete()
            if keep_from:
                sentence.exclusions.create(user=keep_from, queue=Queue.ANNOTATE)
            if sentence.stage != Stage.ANNOTATE or sentence.taken:
                open_round(sentence)
                Label.objects.filter(sentence=sentence).index_again()
                project.reopenings.create(
                    sentence=sentence, round=sentence.round, user=by, reason=reason
                )
                sent += 1
    record(project, "sent sentences back", by=by, sentences=sent)
    return sent


@transaction.atomic
def set_aside(project: Project, sentence_id: int, *, by: User | None) -> None:
    """End a round that cannot be finished. An earlier accepted label stays."""
    sentence = _live(project).get(pk=sentence_id)
    if sentence.stage not in Queue.values:
        raise ConflictError("This sentence is not waiting for anyone.")
    label = Label.objects.filter(sentence=sentence)
    interrupt(sentence, Stage.ACCEPTED if label.exists() else Stage.UNUSABLE)
    label.index_again()
    record(project, "set a sentence aside", by=by, sentence=sentence_id)


@transaction.atomic
def queue_audit(project: Project, sentence_id: int, reason: str) -> bool:
    sentence = _live(project).filter(pk=sentence_id).first()
    if sentence is None or sentence.stage != Stage.ACCEPTED:
        return False
    Audit.objects.create(project=project, sentence=sentence, random=False, reason=reason)
    move(sentence, Stage.AUDIT)
    return True


def follow_settings(project: Project, changed: Collection[str]) -> None:
    """Move the sentences that the project's settings have left in the wrong place."""
    sentences = Sentence.objects.filter(project=project, visibility__in=Visibility.values)
    if "filter_hits" in changed or not project.filter_hits:
        follow_filter_setting(project)
    if project.annotations_per_sentence == 1:
        for pk in list(
            sentences.filter(stage=Stage.ANNOTATE, taken=1).values_list("pk", flat=True)
        ):
            with transaction.atomic():
                hold_schema(project)
                sentence = lock_sentence(pk)
                if sentence.stage == Stage.ANNOTATE:
                    advance(project, sentence)


def _live(project: Project) -> QuerySet[Sentence]:
    """Its sentences are locked as they are read."""
    live = Sentence.objects.live_by_id(project.pk)
    return live.select_for_update(no_key=True)
