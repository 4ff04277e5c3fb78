"""Start learning's jobs: when an admin asks, and when stored state says that one is due."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.accounts.models import User
from annotator.corpus.models import CorpusRevision, Split
from annotator.jobs.kinds import job_kind, starts_due_work
from annotator.jobs.models import UNFINISHED, Job, JobQueue
from annotator.labelling.models import Label
from annotator.learning import training
from annotator.learning.active import active_model
from annotator.learning.comparing import compare_if_due
from annotator.learning.llm.control import keep_ahead
from annotator.learning.models import LearningState
from annotator.learning.preannotation import start_preannotation
from annotator.learning.ranks import spread_queue
from annotator.learning.starter import follow_starter
from annotator.learning.state import accepted_labels, labels_until_update, lock_state, state_of
from annotator.learning.suspects import check_enough, find_suspects
from annotator.learning.transfer import importing  # noqa: F401 (it declares a kind of job)
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError

FEWEST_LABELS = 50
FEWEST_TO_TRAIN_ON = 25

retrain = job_kind("retrain", JobQueue.MODEL, tidy=training.tidy)(training.retrain)
suspects_job = job_kind("find suspects", JobQueue.MODEL)(find_suspects)


@starts_due_work
def follow_corpus_changes() -> None:
    for revision in _unseen_revisions().select_related("project"):
        follow_corpus(revision.project)


@starts_due_work
def start_automatic_retrains() -> None:
    for state in LearningState.objects.filter(retrain_every__gt=0).select_related("project"):
        retrain_if_due(state.project)


starts_due_work(follow_starter)
starts_due_work(keep_ahead)


@starts_due_work
def compare_sources() -> None:
    states = LearningState.objects.filter(project__archived_at=None)
    for state in states.select_related("project", "live", "starter"):
        compare_if_due(state)


def follow_corpus(project: Project) -> None:
    """Pre-annotate the sentences that have come or changed. Without a model, spread the queue."""
    if not (revision := _unseen_revisions().filter(project=project).first()):
        return
    if active_model(state_of(project)) is None:
        spread_queue(project)  # outside the transaction, which annotators would wait for
    with transaction.atomic():
        state = lock_state(project)
        if state.corpus_revision < revision.number:
            state.corpus_revision = revision.number
            state.save(update_fields=["corpus_revision"])
            start_preannotation(project, by=None)


def _unseen_revisions() -> QuerySet[CorpusRevision]:
    seen = LearningState.objects.filter(pk=OuterRef("pk"), corpus_revision__gte=OuterRef("number"))
    return CorpusRevision.objects.filter(~Exists(seen))


def retrain_if_due(project: Project) -> None:
    if _is_due(state_of(project)) and not why_not_retrain(project):
        with transaction.atomic():
            if _is_due(lock_state(project)):  # another worker may have started it meanwhile
                start_retrain(project, by=None, quick=True)


def _is_due(state: LearningState) -> bool:
    return labels_until_update(state, accepted_labels(state.project)) == 0


def why_not_retrain(project: Project) -> str:
    """The reason why the project cannot train a model yet, or an empty string."""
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
    """Start a retrain, or return the one that is under way."""
    state = lock_state(project)
    unfinished = project.jobs.filter(kind=retrain.name, state__in=UNFINISHED, cancel_asked=False)
    if job := unfinished.first():
        return job
    if problem := why_not_retrain(project):
        raise InputError(problem)
    if _is_due(state):
        state.labels_at_attempt = accepted_labels(project)
        state.save(update_fields=["labels_at_attempt"])
    job = retrain.start(project, by=by, quick=quick)
    record(project, "started a retrain", by=by, job=job.pk, quick=quick)
    return job


@transaction.atomic
def start_search(project: Project, count: int, *, by: User) -> Job:
    """Start a search for likely wrong labels, or return the one that is under way."""
    lock_state(project)
    check_enough(Label.objects.live(project).filter(sentence__split=Split.TRAIN).count())
    running = project.jobs.filter(kind=suspects_job.name, state__in=UNFINISHED).first()
    return running or suspects_job.start(project, by=by, count=count)
