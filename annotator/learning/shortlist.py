"""The worthiest sentences from all chunks, which are weighed against one another."""

import numpy as np

from annotator.core.rows import chunks, set_each
from annotator.corpus.models import Sentence, Visibility
from annotator.labelling.models import Suggestion
from annotator.learning.models import Contender
from annotator.learning.ranks import RANKABLE, SHORTLISTED, rank_of, set_ranks
from annotator.projects.models import Project
from extraction.selection.features import Coverage, Features, PossibleTrigger
from extraction.selection.ordering import SHORTLIST, diversify


def least_worth(project: Project, version: int) -> float:
    """What a sentence must beat to get on the shortlist."""
    listed = Contender.objects.filter(project=project, model_version=version).order_by("-worth")
    return next(iter(listed.values_list("worth", flat=True)[SHORTLIST - 1 : SHORTLIST]), -1.0)


def contender(project: Project, version: int, pk: int, worth: float, own: Features) -> Contender:
    return Contender(
        sentence_id=pk,
        project=project,
        model_version=version,
        worth=worth,
        facts=[own.trigger_errors, own.argument_errors, own.effort, own.triggers],
        vector=own.vector.astype("<f2").tobytes(),
    )


def order_head(project: Project, version: int, coverage: Coverage) -> None:
    listed = list(Contender.objects.filter(project=project).order_by("-worth", "pk"))
    sentences = Sentence.objects.filter(
        RANKABLE, pk__in=Contender.objects.filter(project=project).values("pk")
    )
    waiting = set(sentences.filter(visibility=Visibility.LIVE).values_list("pk", flat=True))
    head = [c for c in listed if c.model_version == version and c.pk in waiting][:SHORTLIST]
    choices = diversify([_prospect(each) for each in head], coverage)
    ranks = {head[c.position].pk: SHORTLISTED + n / SHORTLIST for n, c in enumerate(choices)}
    dropped = [each for each in listed if each.pk not in ranks]
    set_ranks([*ranks.items(), *((each.pk, rank_of(each.worth)) for each in dropped)])
    set_each(Suggestion, "reason", ((head[c.position].pk, c.reason) for c in choices))
    for batch in chunks(dropped):
        # Another worker may have listed one of them anew, for the present model.
        same = Contender.objects.filter(worth__in=[each.worth for each in batch])
        same.filter(pk__in=[each.pk for each in batch]).delete()


def _prospect(row: Contender) -> Features:
    trigger_errors, argument_errors, effort, cues = row.facts
    vector = np.frombuffer(row.vector, "<f2").astype(np.float32)
    return Features(
        trigger_errors, argument_errors, effort, tuple(map(PossibleTrigger._make, cues)), vector
    )
