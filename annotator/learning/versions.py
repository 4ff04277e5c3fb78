"""Add a model, choose the live one, and let old weights go."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.storage import listing
from annotator.jobs.kinds import Run, Stopped
from annotator.jobs.models import UNFINISHED, Job
from annotator.learning import files
from annotator.learning.jobs import retrain, start_preannotation
from annotator.learning.learners import lock_learner
from annotator.learning.models import ModelVersion
from annotator.projects.log import record
from annotator.projects.models import Project

KEPT_AUTOMATIC = 5


@transaction.atomic
def add_version(run: Run, model: ModelVersion) -> ModelVersion:
    """Its files are whole by now. It goes live if it is no worse than the live model."""
    project = run.project
    learner = lock_learner(project)
    if not run.row().filter(cancel_asked=False).update(progress=1):
        raise Stopped
    latest = project.models.aggregate(latest=Max("version"))["latest"] or 0
    model.project, model.version, model.job, model.user = project, latest + 1, run.job, run.job.user
    model.save()
    record(project, "trained a model", by=run.job.user, version=model.version)
    contest = model.contest
    if contest and learner.live and learner.live.version != contest["version"]:
        return model  # an admin chose a model while this one trained
    if not contest or contest["own"] >= contest["theirs"]:
        make_live(project, model.version, by=run.job.user)
    return model


@transaction.atomic
def make_live(project: Project, version: int, *, by: User | None) -> None:
    learner = lock_learner(project)
    model = project.models.get(version=version)
    if not model.has_weights:
        raise ConflictError(f"The weights of version {version} have been deleted.")
    if learner.live_id == model.pk:
        return
    learner.live, model.live_at = model, timezone.now()
    learner.save(update_fields=["live"])
    model.save(update_fields=["live_at"])
    record(project, "made a model live", by=by, version=version)
    start_preannotation(project, by=by)


def delete_weights(project: Project, version: int, *, by: User | None) -> None:
    """Its scores and its labels stay."""
    with transaction.atomic():
        learner = lock_learner(project)
        model = project.models.get(version=version)
        if learner.live_id == model.pk:
            raise ConflictError("The live model cannot be deleted. Make another one live first.")
        if project.models.filter(pk=model.pk, has_weights=True).update(has_weights=False):
            record(project, "deleted a model's weights", by=by, version=version)
    files.remove(f"{model.folder}/model")


def tidy_storage(project: Project, *, ended: Job) -> None:
    """Remove what ended retrains left behind, and the weights of old automatic ones."""
    unfinished = project.jobs.filter(kind=retrain.name, state__in=UNFINISHED).exclude(pk=ended.pk)
    for root in (f"passing/training/{project.pk}", f"models/{project.pk}"):
        there = listing(root)[0]
        busy = {str(pk) for pk in unfinished.values_list("pk", flat=True)}
        used = set(project.models.values_list("folder", flat=True))
        for name in there:
            if name.partition("-")[0] not in busy and f"{root}/{name}" not in used:
                files.remove(f"{root}/{name}")
    kept = project.models.filter(has_weights=True)
    # The live model, and the one that a roll-back would return to.
    needed = list(kept.exclude(live_at=None).order_by("-live_at")[:2])
    for model in kept.filter(user=None).order_by("-version")[KEPT_AUTOMATIC:]:
        if model not in needed:
            delete_weights(project, model.version, by=None)
