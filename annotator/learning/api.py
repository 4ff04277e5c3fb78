from datetime import datetime
from typing import Any, Literal, TypedDict, cast

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core import files
from annotator.core.api import checked, documented
from annotator.core.errors import ConflictError
from annotator.core.revisions import revision_field, revision_of
from annotator.corpus.models import Sentence, Split, Visibility
from annotator.jobs.api import JobJson, job_json, jobs_json
from annotator.jobs.models import UNFINISHED, JobState
from annotator.labelling.blindness import note_labels_seen
from annotator.labelling.models import Label, SuggestionSource
from annotator.labelling.suggestions import outranking
from annotator.learning import figures, jobs, starter, versions
from annotator.learning.active import active_model
from annotator.learning.estimate import RetrainEstimate, estimate_retrain
from annotator.learning.models import Chunk, LearningState, ModelVersion
from annotator.learning.preannotation import preannotate, start_preannotation
from annotator.learning.scores import Breakdown, Score, breakdown_today, scores_by_version
from annotator.learning.sources_api import StarterJson, starter_json
from annotator.learning.state import (
    MODELS_ON_OFFER,
    accepted_labels,
    change_choices,
    choices_of,
    encoders_on_offer,
    labels_until_update,
    state_of,
)
from annotator.learning.suspects import MOST_QUEUED, SuspectsJson
from annotator.projects.access import ProjectView
from annotator.projects.models import Project
from extraction.training.recipe import MODELS


class Contest(TypedDict):
    version: int
    sentences: int
    own: float
    theirs: float


class ModelJson(TypedDict):
    version: int
    live: bool
    live_at: datetime | None
    created_at: datetime
    automatic: bool
    imported_from: str  # "" if the project trained it
    has_weights: bool
    started_from: int | None
    labels: int
    hours: float
    held_out_scenes: bool
    dev_sentences: int
    scores: dict[str, Score]
    contest: Contest | None
    model: str
    title: str
    encoder: str
    device: str
    seconds: float
    notes: list[str]
    taught_by: dict[str, int]  # how many machine-labelled sentences it learnt from, by source


class ModelDetails(ModelJson):
    test_scores: dict[str, Score] | None
    breakdown: Breakdown


class LearningSettingsJson(TypedDict):
    retrain_every: int
    model: str
    encoder: str
    bring_in: bool
    replace_imported: bool
    use_starter: bool


class ModelOnOffer(TypedDict):
    name: str
    title: str
    own_encoder: str | None  # what it trains on the project's text, unless an encoder is chosen
    about: str  # that encoder


class Learning(TypedDict):
    live: ModelJson | None
    latest: ModelJson | None
    live_version: int | None
    retrain: JobJson | None  # the latest
    preannotation: JobJson | None  # unless it is done
    starter: StarterJson | None  # null: it is turned off, or does not fit the schema
    outranked_by: SuggestionSource | None  # a source that is better on dev than the live model
    estimate: RetrainEstimate | None  # of a retrain, if one can start
    cannot_retrain: str
    new_labels: int  # accepted or corrected since the latest model took its training data
    labels_until_update: int | None  # null: automatic retraining is off
    test_set: Literal["none", "unlabelled", "labelled"]
    models: list[ModelOnOffer]
    choices: LearningSettingsJson
    revision: str  # of the choices
    encoders: list[str]


class ModelsJson(TypedDict):
    models: list[ModelJson]
    payoff: figures.Payoff
    suggestions: figures.SuggestionUse


def model_json(model: ModelVersion, state: LearningState) -> ModelJson:
    report = model.report
    return {
        "version": model.version,
        "live": model.pk == state.live_id,
        "live_at": model.live_at,
        "created_at": model.created_at,
        "automatic": model.user_id is None and not model.imported_from,
        "imported_from": model.imported_from,
        "has_weights": model.has_weights,
        "started_from": model.started_from,
        "labels": model.labels,
        "hours": model.hours,
        "held_out_scenes": model.held_out_scenes,
        "dev_sentences": report["dev_sentences"],
        "scores": report["scores"],
        "contest": model.contest,
        "model": report["model"],
        "title": MODELS[report["model"]].title,
        "encoder": report["encoder"],
        "device": report["device"],
        "seconds": report["seconds"],
        "notes": report["notes"],
        "taught_by": report.get("taught_by", {}),
    }


class RetrainForm(serializers.Serializer[Any]):
    quick = serializers.BooleanField(default=False, help_text="Start from the live model.")


class Retrain(ProjectView):
    @documented({202: JobJson}, body=RetrainForm)
    def post(self, request: Request, slug: str) -> Response:
        """Train a model on the accepted labels. If one is being trained, that job is the answer."""
        job = jobs.start_retrain(self.project, by=self.user, **checked(RetrainForm, request))
        return Response(job_json(job), 202)


class Preannotate(ProjectView):
    @documented({202: JobJson})
    def post(self, request: Request, slug: str) -> Response:
        """Resume pre-annotation, after a cancel or a failure."""
        if (job := start_preannotation(self.project, by=self.user)) is None:
            raise ConflictError("This project has no model yet. Retrain first.")
        return Response(job_json(job), 202)


class ChoicesForm(serializers.Serializer[Any]):
    retrain_every = serializers.IntegerField(required=False, min_value=0, max_value=1_000_000)
    model = serializers.ChoiceField(MODELS_ON_OFFER, required=False)
    encoder = serializers.CharField(required=False, allow_blank=True, max_length=300)
    bring_in = serializers.BooleanField(required=False)
    replace_imported = serializers.BooleanField(required=False)
    use_starter = serializers.BooleanField(required=False)
    revision = revision_field()


class LearningView(ProjectView):
    @documented({200: Learning})
    def get(self, request: Request, slug: str) -> Response:
        """The live and the latest model, the jobs under way, and the settings for learning."""
        jobs.follow_corpus(self.project)  # so that `preannotation` is never null too early
        return Response(self.state())

    @documented({200: Learning}, body=ChoicesForm)
    def patch(self, request: Request, slug: str) -> Response:
        """Change some of the choices. `retrain_every` 0 turns automatic retraining off."""
        choices = checked(ChoicesForm, request)
        change_choices(self.project, by=self.user, **choices)
        if choices.get("replace_imported"):
            start_preannotation(self.project, by=self.user)
        if "use_starter" in choices:
            starter.give_starter(self.project)
        jobs.retrain_if_due(self.project)
        return Response(self.state())

    def state(self) -> Learning:
        project, state = self.project, state_of(self.project)
        latest = project.models.defer("breakdown").order_by("-version").first()
        retrain = project.jobs.filter(kind=jobs.retrain.name).order_by("-pk").first()
        all_jobs = project.jobs.filter(kind=preannotate.name)
        suggesting = all_jobs.filter(state__in=UNFINISHED).order_by("pk").first()
        left = state.planned < state.requested or Chunk.objects.filter(project=project).exists()
        if left and not suggesting and active_model(state):
            suggesting = all_jobs.exclude(state=JobState.DONE).order_by("-pk").first()
        shown = {job["kind"]: job for job in jobs_json(filter(None, (retrain, suggesting)))}
        labels, cannot_retrain = accepted_labels(project), jobs.why_not_retrain(project)
        better = outranking(project, SuggestionSource.MODEL, replace_imported=True)
        return {
            "live": model_json(state.live, state) if state.live else None,
            "latest": model_json(latest, state) if latest else None,
            "live_version": state.live.version if state.live else None,
            "retrain": shown.get(jobs.retrain.name),
            "preannotation": shown.get(preannotate.name),
            "starter": starter_json(state),
            "outranked_by": better[0] if state.live and better else None,
            "estimate": None if cannot_retrain else estimate_retrain(state),
            "cannot_retrain": cannot_retrain,
            "new_labels": max(labels - state.labels_at_retrain, 0),
            "labels_until_update": labels_until_update(state, labels),
            "test_set": _test_set(project),
            "models": [_model_on_offer(name) for name in MODELS_ON_OFFER],
            "choices": cast(LearningSettingsJson, choices_of(state)),
            "revision": revision_of(choices_of(state)),
            "encoders": encoders_on_offer(),
        }


def _test_set(project: Project) -> Literal["none", "unlabelled", "labelled"]:
    if Label.objects.live(project).filter(sentence__split=Split.TEST).exists():
        return "labelled"
    films = project.films.filter(split=Split.TEST)
    waiting = Sentence.objects.filter(film__in=films, visibility=Visibility.LIVE)
    return "unlabelled" if waiting.exists() else "none"


def _model_on_offer(name: str) -> ModelOnOffer:
    own = MODELS[name].own_encoder
    return {
        "name": name,
        "title": MODELS[name].title,
        "own_encoder": own.name if own else None,
        "about": own.about if own else "",
    }


class Models(ProjectView):
    @documented({200: ModelsJson})
    def get(self, request: Request, slug: str) -> Response:
        """Every model, oldest first; whether labels still pay; and how suggestions fare."""
        state = state_of(self.project)
        models = self.project.models.defer("breakdown").order_by("version")
        history: ModelsJson = {
            "models": [model_json(model, state) for model in models],
            "payoff": figures.payoff(scores_by_version(self.project)),
            "suggestions": figures.suggestion_use(self.project),
        }
        return Response(history)


class OneModel(ProjectView):
    @documented({200: ModelDetails})
    def get(self, request: Request, slug: str, number: int) -> Response:
        """A model's scores by type and role. Only the live one shows its test scores."""
        model = self.project.models.get(version=number)
        shown = model_json(model, state_of(self.project))
        test = model.test_scores if shown["live"] else None
        breakdown = breakdown_today(self.project, model)
        return Response({**shown, "test_scores": test, "breakdown": breakdown})


class MakeLive(ProjectView):
    @documented({204: None})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Make this the live model, whatever its scores: an override or a roll-back."""
        versions.make_live(self.project, number, by=self.user)
        return Response(status=204)


class Weights(ProjectView):
    @documented({200: bytes})
    def get(self, request: Request, slug: str, number: int) -> FileResponse:
        """A zip of the model's folder, for `scenemark predict`."""
        model = self.project.models.get(version=number)
        if not model.has_weights:
            raise ConflictError(f"The weights of version {number} have been deleted.")
        return _download(f"{model.folder}/model", f"{slug}-model-{number}")

    @documented({204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Free the space of a model that is not live. Its scores and labels stay."""
        versions.delete_weights(self.project, number, by=self.user)
        return Response(status=204)


class Labels(ProjectView):
    @documented({200: bytes})
    def get(self, request: Request, slug: str, number: int) -> FileResponse:
        """A zip of the exact labels that the model learnt from and was scored on."""
        model = self.project.models.get(version=number)
        note_labels_seen(self.member)
        return _download(f"{model.folder}/labels", f"{slug}-model-{number}-labels")


def _download(folder: str, name: str) -> FileResponse:
    return FileResponse(
        files.zip_stored_folder(folder, name), as_attachment=True, filename=f"{name}.zip"
    )


class SuspectCount(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=MOST_QUEUED, default=50)


class Suspects(ProjectView):
    @documented({202: JobJson}, body=SuspectCount, job_result=SuspectsJson)
    def post(self, request: Request, slug: str) -> Response:
        """Queue for audit up to `count` training labels that are likely wrong.

        While a search is under way, asking again gives the same job.
        """
        job = jobs.start_search(self.project, checked(SuspectCount, request)["count"], by=self.user)
        return Response(job_json(job), 202)
