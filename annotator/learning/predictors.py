"""Open a stored model as a predictor."""

from copy import copy
from functools import partial
from pathlib import Path

from annotator.core import files
from annotator.labelling.models import SuggestionSource
from annotator.learning.active import StoredModel
from annotator.learning.models import ModelVersion
from annotator.learning.training_data import learnt_from
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.prediction.names import NameMap
from extraction.prediction.predictor import Predictor
from extraction.starter.lines import Adaptation, AdaptedPredictor


def load_predictor(folder: Path) -> Predictor:
    from extraction.prediction.model import Model  # it loads torch, which only workers may

    model, names = Model.load(folder), NameMap.load(folder)
    return names.applied_to(model) if names else model


def fetch_part(model: StoredModel, part: str, local: Path) -> Path:
    """A copy, under `local`, of the model's weights ("model") or its labels ("labels")."""
    folder = local / str(model.key) / part
    return folder if folder.exists() else files.fetch_folder(f"{model.folder}/{part}", folder)


def open_predictor(project: Project, model: StoredModel, local: Path) -> Predictor:
    """It predicts in the names of `model.schema_version`, which for the starter are `project`'s."""
    predictor = load_predictor(fetch_part(model, "model", local))
    if model.source == SuggestionSource.STARTER:
        return AdaptedPredictor(predictor, starter_adaptation(project))
    return predictor


def starter_adaptation(project: Project) -> Adaptation:
    """The starter's names count as those of the project's first schema, and follow its changes."""
    names = Translator(copy(project))  # which a later refresh of `project` leaves as it is
    return Adaptation(project.schema, partial(names.translate, version=1))


def texts_learnt(model: ModelVersion | None, local: Path) -> set[str]:
    """The labelled texts that shaped a model, or none if its files are lost."""
    try:
        labels = model and fetch_part(StoredModel.of_version(model), "labels", local)
    except InputError:
        return set()
    return {sentence.text for sentence in learnt_from(labels)} if labels else set()
