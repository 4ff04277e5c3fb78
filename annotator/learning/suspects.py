"""Queue for audit the training labels that cross-validated models doubt most."""

from textwrap import shorten

from django.utils import timezone

from annotator.corpus.models import Split
from annotator.jobs.kinds import Run
from annotator.labelling.accepted import Accepted
from annotator.labelling.models import Audit, Label
from annotator.labelling.rounds import queue_audit
from annotator.learning.learners import learner_of, recipe_for
from annotator.learning.material import trainable
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Json
from extraction.quality.suspects import Suspicion, suspicion

FEWEST_LABELS = 50
MOST_QUEUED = 2000
LEAST_SCORE = 0.25


def check_enough(labels: int) -> None:
    if labels < FEWEST_LABELS:
        raise InputError(
            f"Looking for wrong labels needs {FEWEST_LABELS} accepted sentences from training "
            f"films. There are {labels}."
        )


def find_suspects(run: Run) -> Json:
    from extraction.quality.folds import unseen_readings

    project, began = run.project, timezone.now()
    labels = trainable(Accepted(project))  # never dev or test, nor text that they share
    check_enough(len(labels))
    ids, sentences = list(labels), list(labels.values())
    recipe = recipe_for(learner_of(project))
    doubts = {
        ids[index]: suspicion(sentences[index], readings)
        for index, readings in unseen_readings(
            project.schema, sentences, recipe, progress=run.progress
        )
    }
    audited = Audit.objects.filter(project=project).values_list("sentence", flat=True)
    still = Label.objects.live(project).filter(at__lte=began, sentence__split=Split.TRAIN)
    fresh = set(still.values_list("pk", flat=True)) - set(audited)
    suspects = {pk: d for pk, d in doubts.items() if pk in fresh and d.score >= LEAST_SCORE}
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
