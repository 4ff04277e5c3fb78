"""The model that suggests and orders the queue: the live one, or the starter if that is better."""

from dataclasses import dataclass, field

from annotator.labelling.models import SuggestionSource
from annotator.labelling.suggestions import outranking
from annotator.learning.models import LearningState, ModelVersion, StarterModel
from annotator.projects.models import Project


@dataclass(frozen=True)
class StoredModel:
    """One of the project's models or the starter, as far as running it goes."""

    source: SuggestionSource
    number: int  # a model's version, or the id of the starter's row
    folder: str  # in storage; the weights are in its `model`
    schema_version: int = field(compare=False)  # whose names it predicts

    @classmethod
    def of_version(cls, model: ModelVersion) -> "StoredModel":
        return cls(SuggestionSource.MODEL, model.version, model.folder, model.schema_version)

    @classmethod
    def of_starter(cls, starter: StarterModel, project: Project) -> "StoredModel":
        return cls(SuggestionSource.STARTER, starter.pk, starter.folder, project.schema_version)

    @property
    def key(self) -> int:
        """Stands for it in plans and shortlists. A starter's is negative, unlike any version."""
        return -self.number if self.source == SuggestionSource.STARTER else self.number


def active_model(state: LearningState) -> StoredModel | None:
    if state.starter and (
        not state.live
        or SuggestionSource.STARTER in outranking(state.project, SuggestionSource.MODEL)
    ):
        return StoredModel.of_starter(state.starter, state.project)
    return StoredModel.of_version(state.live) if state.live else None
