"""Show and hide a script's sentences. An import stores them hidden, and shows them at its end."""

from django.db import transaction
from django.db.models import F

from annotator.core.rows import among, paced
from annotator.corpus.models import CorpusRevision, Script, Sentence, Visibility


def set_visibility(script: Script, visibility: Visibility) -> None:
    """Move a script's sentences in short transactions. Safe to repeat after a crash."""
    Script.objects.filter(pk=script.pk).update(visibility=visibility)
    script.visibility = visibility
    moving = script.sentences.exclude(visibility__in=(visibility, Visibility.REMOVED))
    for chunk in paced(list(moving.values_list("id", flat=True))):
        with transaction.atomic():
            Sentence.objects.filter(pk__in=among(chunk)).update(visibility=visibility)
            note_corpus_change(script.project_id)


def note_corpus_change(project_id: int) -> None:
    """Call it last in each transaction that adds, removes or moves live sentences."""
    revision = CorpusRevision.objects.filter(pk=project_id)
    if not revision.update(number=F("number") + 1):
        CorpusRevision.objects.bulk_create([CorpusRevision(pk=project_id)], ignore_conflicts=True)
        revision.update(number=F("number") + 1)
