"""Build the starter once for the installation, and give it to each project that it suits."""

import time
from datetime import timedelta
from functools import cache
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.core import files
from annotator.core.errors import ConflictError
from annotator.core.storage import listing, names_in
from annotator.jobs.broker import send
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import UNFINISHED, Job, JobQueue, JobState
from annotator.labelling.models import SuggestionSource
from annotator.labelling.suggestions import withdraw_suggestions
from annotator.learning.models import Chunk, DevReading, LearningState, StarterModel
from annotator.learning.preannotation import preannotate, start_preannotation, waiting_for_a_worker
from annotator.learning.predictors import starter_adaptation
from annotator.learning.sources import rank_sources
from annotator.learning.state import default_encoder, lock_state, state_of
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Json
from extraction.starter.building import STAGES, Starter

ROOT = "starter"  # in storage
FIRST_STAGE, *_, LAST_STAGE = STAGES
RETRY_AFTER = timedelta(hours=1)  # a failure, which is most often a network that is down
LOOK_SECONDS = 1  # between looks for a job that waits for this worker


class _WorkerWanted(Exception):
    """Another job is waiting, and the starter can go on from its checkpoint afterwards."""


def is_offered(project: Project) -> bool:
    """Whether the installation has the starter turned on, and it fits this project's schema."""
    return settings.STARTER and starter_adaptation(project).suits(project.language)


def follow_starter() -> None:
    """Give projects the best starter there is, and start building a better one if one is due."""
    users = _share_out()
    if users and _next_stage() and not _is_halted():
        _start(users[0], by=None)


def build_again(project: Project, *, by: User) -> Job:
    """Start building after a failure, a cancel or a loss of files, or return the job under way."""
    if not is_offered(project):
        raise ConflictError("The starter is turned off, or does not fit this project's schema.")
    for starter in StarterModel.objects.all():
        if not names_in(starter.folder):
            starter.delete()
    if (job := _start(project, by=by)) is None:
        raise ConflictError("The starter is built already.")
    return job


def latest_job() -> Job | None:
    """The installation's latest build, whichever project it belongs to."""
    return _jobs().order_by("-pk").first()


def _tidy(job: Job) -> None:
    """Remove the files that this job stored but never recorded, and starters that nobody uses."""
    best = StarterModel.objects.order_by("-pk").values("pk")[:1]
    unused = StarterModel.objects.filter(projects=None).exclude(pk__in=best)
    gone = set(unused.values_list("folder", flat=True))
    unused.filter(folder__in=gone).delete()
    recorded = set(StarterModel.objects.values_list("folder", flat=True))
    own = {f"{ROOT}/{name}" for name in listing(ROOT)[0] if name.startswith(f"{job.pk}-")}
    for folder in (gone | own) - recorded:
        files.remove_folder(folder)


@job_kind("build starter", JobQueue.MODEL, tidy=_tidy)
def build_starter(run: Run) -> Json:
    stage = run.arguments["stage"]
    starter, looked = Starter(stage, default_encoder()), time.monotonic()

    def progress(share: float, phrase: str) -> None:
        nonlocal looked
        run.progress(0.98 * share, phrase)
        if time.monotonic() - looked >= LOOK_SECONDS:
            looked = time.monotonic()
            _give_way()

    folder = f"{ROOT}/{run.job.pk}-{uuid4().hex[:12]}"
    try:
        files.store_folder(starter.build(progress), f"{folder}/model")
    except _WorkerWanted:
        with transaction.atomic():
            build_starter.start(run.project, by=run.job.user, stage=stage)
            return run.finish({"stage": stage, "built": False})
    except OSError as error:
        raise InputError(f"The worker could not write the starter: {error.strerror}.") from error
    if not run.row().filter(cancel_asked=False).exists():
        return {}
    StarterModel.objects.get_or_create(
        edition=_edition(stage),
        defaults={"stage": stage, "encoder": str(starter.recipe.encoder), "folder": folder},
    )
    _share_out()
    return {"stage": stage, "built": True}


def _give_way() -> None:
    """Stop for any waiting job, except pre-annotation that has done the head of its queue."""
    head = Chunk.objects.filter(project=OuterRef("project"), position=0)
    unplanned = Q(project__learning__planned__lt=F("project__learning__requested"))
    urgent = ~Q(kind=preannotate.name) | unplanned | Q(Exists(head))
    if other := waiting_for_a_worker().filter(urgent).first():
        send(other)  # in case its message was lost: this worker would never be idle to notice
        raise _WorkerWanted


def _share_out() -> list[Project]:
    """Return the projects that use the starter."""
    best, users = StarterModel.objects.order_by("-pk").first(), []
    for project in Project.objects.filter(archived_at=None).select_related("learning"):
        state = getattr(project, "learning", None) or LearningState(project=project)
        if uses := state.use_starter and is_offered(project):
            users.append(project)
        if state.starter_id != (best.pk if uses and best else None):
            give_starter(project)
    return users


def give_starter(project: Project) -> None:
    """Give the project the latest starter, or take it away if the project is not to have one."""
    with transaction.atomic():
        state = lock_state(project)
        uses = state.use_starter and is_offered(project)
        starter = StarterModel.objects.order_by("-pk").first() if uses else None
        if state.starter == starter:
            return
        state.starter = starter
        state.save(update_fields=["starter"])
        DevReading.objects.filter(project=project, source=SuggestionSource.STARTER).delete()
        if starter:
            record(project, "got the starter", by=None, stage=starter.stage)
        start_preannotation(project, by=None)
    rank_sources(project)
    if state_of(project).starter is None:
        withdraw_suggestions(project, SuggestionSource.STARTER)


@transaction.atomic
def _start(project: Project, *, by: User | None) -> Job | None:
    lock_state(Project.objects.earliest("pk"))  # one row for the whole installation
    if job := _jobs().filter(state__in=UNFINISHED).first():
        return job
    stage = _next_stage()
    return build_starter.start(project, by=by, stage=stage) if stage else None


def _next_stage() -> str | None:
    """After an upgrade, the earlier starter serves in place of a quick one."""
    editions = set(StarterModel.objects.values_list("edition", flat=True))
    if not editions:
        return FIRST_STAGE
    return None if _edition(LAST_STAGE) in editions else LAST_STAGE


def _is_halted() -> bool:
    """A cancelled build waits for an admin. A failed one is also tried again in time."""
    job = latest_job()
    if job and job.state == JobState.FAILED and job.finished_at:
        return timezone.now() - job.finished_at < RETRY_AFTER
    return job is not None and job.state != JobState.DONE


@cache
def _edition(stage: str) -> str:
    """The same in every process of one release, whichever encoder a worker is set to use."""
    return Starter(stage).fingerprint


def _jobs() -> QuerySet[Job]:
    return Job.objects.filter(kind=build_starter.name)
