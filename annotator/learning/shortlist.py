"""Merge each chunk's highest-priority sentences into one shortlist, and order it for diversity."""

import numpy as np

from annotator.core.rows import chunks, set_each
from annotator.corpus.models import Sentence, Visibility
from annotator.labelling.models import Suggestion
from annotator.learning.models import Candidate
from annotator.learning.ranks import RANKABLE, SHORTLISTED, rank_of, set_ranks
from annotator.projects.models import Project
from extraction.selection.features import Coverage, Features, PossibleTrigger
from extraction.selection.ordering import SHORTLIST, diversify


def least_priority(project: Project, version: int) -> float:
    """The priority that a sentence must exceed to get on the shortlist."""
    listed = Candidate.objects.filter(project=project, model_version=version).order_by("-priority")
    return next(iter(listed.values_list("priority", flat=True)[SHORTLIST - 1 : SHORTLIST]), -1.0)


def new_candidate(sentence: Sentence, version: int, priority: float, own: Features) -> Candidate:
    return Candidate(
        sentence_id=sentence.pk,
        project_id=sentence.project_id,
        model_version=version,
        priority=priority,
        features=[own.trigger_errors, own.argument_errors, own.effort, own.triggers, own.lot],
        vector=own.vector.astype("<f2").tobytes(),
    )


def order_head(project: Project, version: int, coverage: Coverage) -> None:
    listed = list(Candidate.objects.filter(project=project).order_by("-priority", "pk"))
    sentences = Sentence.objects.filter(
        RANKABLE, pk__in=Candidate.objects.filter(project=project).values("pk")
    )
    waiting = set(sentences.filter(visibility=Visibility.LIVE).values_list("pk", flat=True))
    head = [c for c in listed if c.model_version == version and c.pk in waiting][:SHORTLIST]
    choices = diversify([_features(each) for each in head], coverage)
    ranks = {head[c.position].pk: SHORTLISTED + n / SHORTLIST for n, c in enumerate(choices)}
    dropped = [each for each in listed if each.pk not in ranks]
    set_ranks([*ranks.items(), *((each.pk, rank_of(each.priority)) for each in dropped)])
    set_each(Suggestion, "reason", ((head[c.position].pk, c.reason) for c in choices))
    for batch in chunks(dropped):
        # Another worker may have listed one of them anew, for the present model.
        same = Candidate.objects.filter(priority__in=[each.priority for each in batch])
        same.filter(pk__in=[each.pk for each in batch]).delete()


def _features(row: Candidate) -> Features:
    trigger_errors, argument_errors, effort, triggers, *lot = row.features
    vector = np.frombuffer(row.vector, "<f2").astype(np.float32)
    possible = tuple(map(PossibleTrigger._make, triggers))
    return Features(trigger_errors, argument_errors, effort, possible, vector, *lot)
