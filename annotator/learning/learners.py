"""A project's choices about learning."""

from dataclasses import replace
from typing import Any

from django.db import transaction

from annotator.accounts.models import User
from annotator.core import environment
from annotator.learning.models import Learner
from annotator.projects.log import record
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.training.recipe import Recipe

MODELS_ON_OFFER = ("src-gat", "maskdg")


def learner_of(project: Project) -> Learner:
    """For reading: a project that has no row yet gets the defaults."""
    found = Learner.objects.select_related("live").filter(project=project).first()
    return found or Learner(project=project)


def lock_learner(project: Project) -> Learner:
    return Learner.objects.select_for_update().get_or_create(project=project)[0]


def encoders_on_offer() -> list[str]:
    names = environment.text("SCENEMARK_ENCODERS").split(",")
    return [name.strip() for name in names if name.strip()]


def recipe_for(learner: Learner) -> Recipe:
    """An encoder's name always comes from this process's own environment."""
    recipe = Recipe(learner.model, language=learner.project.language)
    if learner.encoder in encoders_on_offer():
        return replace(recipe, encoder=learner.encoder)
    usual = "" if recipe.kind.own_encoder else environment.text("SCENEMARK_ENCODER")
    return replace(recipe, encoder=usual or None)


@transaction.atomic
def change_choices(project: Project, *, by: User | None, **choices: Any) -> None:
    if choices.get("encoder", "") not in ("", *encoders_on_offer()):
        offered = ", ".join(encoders_on_offer()) or "only its default"
        raise InputError(f"This installation does not offer that encoder. It offers {offered}.")
    learner = lock_learner(project)
    if changed := {k: value for k, value in choices.items() if getattr(learner, k) != value}:
        Learner.objects.filter(pk=learner.pk).update(**changed)
        record(project, "changed how the project learns", by=by, **changed)
