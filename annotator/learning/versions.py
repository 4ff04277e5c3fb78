"""Add a model version, choose the live one, and delete old weights."""

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotator.accounts.models import User
from annotator.core import files
from annotator.core.errors import ConflictError
from annotator.jobs.kinds import Run
from annotator.labelling.models import SuggestionSource
from annotator.learning.models import DevReading, ModelVersion
from annotator.learning.preannotation import start_preannotation
from annotator.learning.sources import Reading, rank_sources, store_reading
from annotator.learning.state import lock_state, state_of
from annotator.projects.log import record
from annotator.projects.models import Project

KEPT_AUTOMATIC = 5


@transaction.atomic
def add_version(
    run: Run, model: ModelVersion, accepted: int, on_dev: Reading | None = None
) -> None:
    """Record a trained model. The project had `accepted` labels when it took its training data."""
    state = lock_state(run.project)
    state.labels_at_retrain = accepted
    state.save(update_fields=["labels_at_retrain"])
    model.job = run.job
    record_version(run.project, model, on_dev, by=run.job.user)


@transaction.atomic
def record_version(
    project: Project, model: ModelVersion, on_dev: Reading | None, *, by: User | None
) -> None:
    """Record a model whose files are stored. It goes live if it is no worse than the live one.

    `on_dev` is what it found in dev sentences, in the names of its schema version.
    """
    state = lock_state(project)
    latest = project.models.aggregate(latest=Max("version"))["latest"] or 0
    model.project, model.version, model.user = project, latest + 1, by
    model.save()
    if model.imported_from:
        record(project, "imported a model", by=by, version=model.version, name=model.imported_from)
    else:
        record(project, "trained a model", by=by, version=model.version)
    if on_dev:
        names, source = model.schema_version, SuggestionSource.MODEL
        store_reading(project, source, on_dev, schema_version=names, number=model.version)
    contest = model.contest
    if contest and state.live and state.live.version != contest["version"]:
        return  # an admin chose a model while this one trained
    if contest and model.imported_from and not contest["sentences"]:
        return
    if not contest or contest["own"] >= contest["theirs"]:
        make_live(project, model.version, by=by, chosen=False)


@transaction.atomic
def make_live(project: Project, version: int, *, by: User | None, chosen: bool = True) -> None:
    """A model that an admin has `chosen` suggests even if another source is better on dev."""
    state = lock_state(project)
    model = project.models.get(version=version)
    if not model.has_weights:
        raise ConflictError(f"The weights of version {version} have been deleted.")
    if (state.live_id, state.live_chosen) == (model.pk, chosen):
        return
    state.live, state.live_chosen, model.live_at = model, chosen, timezone.now()
    state.save(update_fields=["live", "live_chosen"])
    model.save(update_fields=["live_at"])
    record(project, "made a model live", by=by, version=version)
    start_preannotation(project, by=by)
    rank_sources(project)


def delete_weights(project: Project, version: int, *, by: User | None) -> None:
    """Delete a model's weights. Its scores and its labels stay."""
    with transaction.atomic():
        state = lock_state(project)
        model = project.models.get(version=version)
        if state.live_id == model.pk:
            raise ConflictError("The live model cannot be deleted. Make another one live first.")
        if project.models.filter(pk=model.pk, has_weights=True).update(has_weights=False):
            record(project, "deleted a model's weights", by=by, version=version)
        own = {"source": SuggestionSource.MODEL, "number": version}
        DevReading.objects.filter(project=project, **own).delete()
    files.remove_folder(f"{model.folder}/model")


def delete_old_weights(project: Project) -> None:
    """Delete the weights of automatic retrains, except the latest few."""
    kept = project.models.filter(has_weights=True).exclude(pk=state_of(project).live_id or 0)
    roll_back = kept.exclude(live_at=None).order_by("-live_at").first()
    latest = project.models.filter(has_weights=True, user=None, imported_from="").order_by(
        "-version"
    )
    for model in list(kept.filter(pk__in=[each.pk for each in latest[KEPT_AUTOMATIC:]])):
        if model != roll_back:
            delete_weights(project, model.version, by=None)
