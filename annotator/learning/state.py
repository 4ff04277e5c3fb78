"""Read, lock and change a project's `LearningState`."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import F

from annotator.accounts.models import User
from annotator.core import environment
from annotator.core.revisions import check_revision
from annotator.labelling.models import Label, PastLabel
from annotator.learning.models import LearningState
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.training.recipe import MODELS, Recipe

MODELS_ON_OFFER = [name for name, kind in MODELS.items() if not kind.paper_plan]
CHOICES = ("retrain_every", "model", "encoder", "bring_in", "replace_imported", "use_starter")


def state_of(project: Project) -> LearningState:
    """The project's state, for reading. A project that has no row yet gets the defaults."""
    found = LearningState.objects.select_related("live", "starter").filter(project=project).first()
    state = found or LearningState()
    state.project = project
    return state


def lock_state(project: Project) -> LearningState:
    return LearningState.objects.select_for_update().get_or_create(project=project)[0]


def accepted_labels(project: Project) -> int:
    """How many labels were ever accepted. Archived and replaced ones count, so it never falls."""
    replaced = PastLabel.objects.alias(owner=F("sentence__project") + 0).filter(owner=project.pk)
    return Label.objects.filter(project=project).count() + replaced.count()


def labels_until_update(state: LearningState, accepted: int) -> int | None:
    """How many more labels start an automatic retrain, or None if that is turned off.

    An attempt that was cancelled or failed is not repeated until as many labels have come again.
    """
    since = accepted - max(state.labels_at_retrain, state.labels_at_attempt)
    return max(state.retrain_every - since, 0) if state.retrain_every else None


def encoders_on_offer() -> list[str]:
    names = environment.text("SCENEMARK_ENCODERS").split(",")
    return [name.strip() for name in names if name.strip()]


def default_encoder() -> str | None:
    return environment.text("SCENEMARK_ENCODER") or None


def recipe_for(state: LearningState) -> Recipe:
    """The project's training recipe. It uses only encoders that this process is set to offer."""
    recipe = Recipe(state.model, language=state.project.language)
    if state.encoder in encoders_on_offer():
        return replace(recipe, encoder=state.encoder)
    return replace(recipe, encoder=None if recipe.kind.own_encoder else default_encoder())


def choices_of(state: LearningState) -> dict[str, Any]:
    return {name: getattr(state, name) for name in CHOICES}


@transaction.atomic
def change_choices(
    project: Project, *, by: User | None, revision: str | None = None, **choices: Any
) -> None:
    if choices.get("encoder", "") not in ("", *encoders_on_offer()):
        offered = ", ".join(encoders_on_offer()) or "only its default"
        raise InputError(f"This installation does not offer that encoder. It offers {offered}.")
    state = lock_state(project)
    check_revision(revision, choices_of(state), choices_of(state) | choices, "these settings")
    if changed := {k: value for k, value in choices.items() if getattr(state, k) != value}:
        LearningState.objects.filter(pk=state.pk).update(**changed)
        record(project, "changed how the project learns", by=by, **changed)
