"""Start retraining and pre-annotation. Their code loads only in the worker that runs them."""

from django.db import transaction
from django.db.models import F, QuerySet

from annotator.accounts.models import User
from annotator.corpus.models import Split
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import UNFINISHED, Job, JobQueue, JobState
from annotator.labelling.models import Label
from annotator.learning.learners import lock_learner
from annotator.learning.models import Learner
from annotator.learning.suspects import check_enough, find_suspects
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Json

FEWEST_LABELS = 50
FEWEST_TO_TRAIN_ON = 25


@job_kind("retrain", JobQueue.MODEL)
def retrain(run: Run) -> Json:
    from annotator.learning import training

    return training.retrain(run)


@job_kind("preannotate", JobQueue.MODEL)
def preannotate(run: Run) -> Json:
    from annotator.learning import preannotation

    return preannotation.work(run)


def why_not_retrain(project: Project) -> str:
    labels = Label.objects.live(project)
    if (count := labels[:FEWEST_LABELS].count()) < FEWEST_LABELS:
        return f"Training needs {FEWEST_LABELS} accepted sentences, and this project has {count}."
    own = labels.filter(sentence__split=Split.TRAIN)[:FEWEST_TO_TRAIN_ON].count()
    if own < FEWEST_TO_TRAIN_ON:
        return (
            f"Training needs {FEWEST_TO_TRAIN_ON} accepted sentences from training films, and this "
            f"project has {own}. Nothing trains on dev or test films."
        )
    return ""


@transaction.atomic
def start_retrain(project: Project, *, by: User | None, quick: bool = False) -> Job:
    """A retrain that has not finished yet answers for a second one."""
    learner = lock_learner(project)
    unfinished = project.jobs.filter(kind=retrain.name, state__in=UNFINISHED, cancel_asked=False)
    if job := unfinished.first():
        return job
    if problem := why_not_retrain(project):
        raise InputError(problem)
    learner.labels_at_retrain = Label.objects.filter(project=project).count()
    learner.save(update_fields=["labels_at_retrain"])
    job = retrain.start(project, by=by, quick=quick)
    record(project, "started a retrain", by=by, job=job.pk, quick=quick)
    return job


def retrain_if_due(project_id: int) -> None:
    for learner in Learner.objects.filter(project=project_id, retrain_every__gt=0):
        new = Label.objects.filter(project=project_id).count() - learner.labels_at_retrain
        if new >= learner.retrain_every and not why_not_retrain(learner.project):
            start_retrain(learner.project, by=None, quick=True)


@transaction.atomic
def start_preannotation(project: Project, *, by: User | None) -> Job | None:
    """Have the live model, if there is one, read whatever it has not read yet."""
    taught = Learner.objects.filter(project=project, live__isnull=False)
    return queue_preannotation(project, by) if taught.update(requested=F("requested") + 1) else None


def queue_preannotation(project: Project, by: User | None) -> Job:
    waiting = project.jobs.filter(kind=preannotate.name, state=JobState.QUEUED).last()
    if waiting and not ended_beside(waiting).filter(state=JobState.CANCELLED).exists():
        return waiting
    return preannotate.start(project, by=by)


def ended_beside(job: Job) -> QuerySet[Job]:
    """The project's jobs of the same kind that ended since this one was started."""
    return Job.objects.filter(
        project=job.project_id, kind=job.kind, finished_at__gte=job.created_at
    )


suspects_job = job_kind("find suspects", JobQueue.MODEL)(find_suspects)


@transaction.atomic
def start_search(project: Project, count: int, *, by: User) -> Job:
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    check_enough(Label.objects.live(project).filter(sentence__split=Split.TRAIN).count())
    running = project.jobs.filter(kind=suspects_job.name, state__in=UNFINISHED).first()
    return running or suspects_job.start(project, by=by, count=count)
