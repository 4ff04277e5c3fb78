"""A script's rows are written out of sight, then shown, so a failed import leaves nothing."""

import django.dispatch

from annotator.core.rows import among, paced
from annotator.corpus.models import Script, Sentence, Visibility

# Sent with `project` once an import's scripts are live, for the apps that come after this one.
sentences_arrived = django.dispatch.Signal()


def set_visibility(script: Script, visibility: Visibility) -> None:
    """Move a script's sentences in short transactions. Safe to repeat after a crash."""
    Script.objects.filter(pk=script.pk).update(visibility=visibility)
    script.visibility = visibility
    ids = list(script.sentences.exclude(visibility=visibility).values_list("id", flat=True))
    for chunk in paced(ids):
        Sentence.objects.filter(pk__in=among(chunk)).update(visibility=visibility)
