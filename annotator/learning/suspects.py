"""Queue for audit the training labels with which cross-validated models disagree most."""

from textwrap import shorten
from typing import TypedDict

from annotator.jobs.kinds import Run
from annotator.labelling.accepted import Accepted
from annotator.labelling.models import Audit
from annotator.labelling.rounds import queue_audit
from annotator.learning.state import recipe_for, state_of
from annotator.learning.training_data import trainable
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.quality.suspects import Suspicion, suspicion

FEWEST_LABELS = 50
MOST_QUEUED = 2000
LEAST_SCORE = 0.25


class SuspectsJson(TypedDict):
    read: int
    suspects: int
    queued: int


def check_enough(labels: int) -> None:
    if labels < FEWEST_LABELS:
        raise InputError(
            f"Looking for wrong labels needs {FEWEST_LABELS} accepted sentences from training "
            f"films. There are {labels}."
        )


def find_suspects(run: Run) -> SuspectsJson:
    from extraction.quality.folds import cross_validated_events  # it loads torch

    project = run.project
    labels = trainable(Accepted(project))  # never dev or test, nor text that they share
    check_enough(len(labels))
    ids, sentences = list(labels), list(labels.values())
    recipe = recipe_for(state_of(project))
    found = cross_validated_events(project.schema, sentences, recipe, progress=run.progress)
    scored = {ids[index]: suspicion(sentences[index], events) for index, events in found}
    project.refresh_from_db()
    unchanged = {pk for pk, now in trainable(Accepted(project)).items() if now == labels.get(pk)}
    fresh = unchanged - set(
        Audit.objects.filter(project=project).values_list("sentence", flat=True)
    )
    suspects = {
        pk: each for pk, each in scored.items() if pk in fresh and each.score >= LEAST_SCORE
    }
    queued = _queue(project, suspects, run.arguments["count"])
    record(project, "queued likely wrong labels for audit", by=run.job.user, sentences=queued)
    return {"read": len(labels), "suspects": len(suspects), "queued": queued}


def _queue(project: Project, suspects: dict[int, Suspicion], count: int) -> int:
    queued = 0
    for pk in sorted(suspects, key=suspects.__getitem__, reverse=True):
        if queued == count:
            break
        reason = f"A model that did not train on this sentence {suspects[pk].reason}."
        queued += queue_audit(project, pk, shorten(reason, 300, placeholder="…"))
    return queued
