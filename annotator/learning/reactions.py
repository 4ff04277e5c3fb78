"""What learning does when the apps before it bring in sentences or accept a label."""

from django.db import transaction

from annotator.corpus.models import Sentence, Stage
from annotator.learning.jobs import retrain_if_due, start_preannotation
from annotator.learning.ranks import spread_queue
from annotator.projects.models import Project


def after_arrival(project: Project, **_: object) -> None:
    if start_preannotation(project, by=None) is None:
        spread_queue(project)
    retrain_if_due(project.pk)


def after_move(instance: Sentence, **_: object) -> None:
    if instance.stage in (Stage.ACCEPTED, Stage.AUDIT):
        # The answer is safe by then, and nothing that goes wrong here may fail its submit.
        transaction.on_commit(lambda: retrain_if_due(instance.project_id), robust=True)
