"""The job in which the starter and the latest models read the dev labels that are new to them."""

from pathlib import Path

from django.db import transaction

from annotator.corpus.initial_stage import templates_of, text_digest
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import UNFINISHED, JobQueue
from annotator.labelling.models import SuggestionSource
from annotator.learning import sources
from annotator.learning.active import StoredModel
from annotator.learning.models import LearningState
from annotator.learning.predictors import fetch_part, open_predictor
from annotator.learning.state import accepted_labels, lock_state, state_of
from annotator.learning.training_data import learnt_from
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Event, Json, Sentence
from extraction.progress import Progress, between

LATEST_MODELS = 3  # that are kept up to date, beside the live one
# A job loads every model, so it waits until one has this many sentences, and this share, to read.
FEWEST_UNREAD, UNREAD_SHARE = 10, 0.1
LOOK_AGAIN_SHARE = 32  # the labels are looked at again when they have grown by about 1/32


@job_kind("score sources", JobQueue.MODEL)
def score_sources(run: Run) -> Json:
    project = run.project
    dev, models, notes = sources.dev_sentences(project), _compared(state_of(project)), []
    with run.scratch() as local:
        for place, model in enumerate(models):
            part = between(run.progress, place / len(models), (place + 1) / len(models))
            try:
                _read(project, model, dev, local, part)
            except InputError as error:  # one model's lost files must not keep the others unscored
                notes.append(str(error))
    sources.rank_sources(project)
    return {"sentences": len(dev), "notes": notes}


def compare_if_due(state: LearningState) -> None:
    """Order the sources again if what the order rests on has changed, and fill in readings."""
    project, basis = state.project, _basis(state)
    unfinished = project.jobs.filter(kind=score_sources.name, state__in=UNFINISHED)
    if basis == state.compared_on or unfinished.exists():
        return
    sources.rank_sources(project)
    dev = sources.dev_sentences(project)
    behind = (len(sources.unread(project, m.source, dev, m.number)) for m in _compared(state))
    wanted = max(behind, default=0) >= max(FEWEST_UNREAD, UNREAD_SHARE * len(dev))
    with transaction.atomic():
        if lock_state(project).compared_on != basis:  # or another worker has been here
            LearningState.objects.filter(pk=state.pk).update(compared_on=basis)
            if wanted:
                score_sources.start(project, by=None)


def _basis(state: LearningState) -> int:
    project, labels = state.project, accepted_labels(state.project)
    about = labels - labels % 2 ** (labels // LOOK_AGAIN_SHARE).bit_length()
    models = (state.live_id, state.starter_id)
    facts = (about, models, state.corpus_revision, project.schema_version, templates_of(project))
    corrected = project.corrections.values_list("pk").last()  # which may change only a few labels
    return text_digest(repr((facts, corrected)))


def _compared(state: LearningState) -> list[StoredModel]:
    latest = state.project.models.filter(has_weights=True).defer("breakdown").order_by("-version")
    versions = dict.fromkeys(filter(None, [state.live, *latest[:LATEST_MODELS]]))
    starter = [StoredModel.of_starter(state.starter, state.project)] if state.starter else []
    return [*starter, *map(StoredModel.of_version, versions)]


def _read(
    project: Project, model: StoredModel, dev: list[Sentence], local: Path, progress: Progress
) -> None:
    if not (texts := [s.text for s in sources.unread(project, model.source, dev, model.number)]):
        return
    trained = model.source == SuggestionSource.MODEL
    seen = {s.text for s in learnt_from(fetch_part(model, "labels", local))} if trained else set()
    found: dict[str, tuple[Event, ...] | None] = {}
    for text, each in zip(texts, open_predictor(project, model, local).predict(texts), strict=True):
        progress(len(found) / len(texts), "Scoring on dev")
        found[text] = None if text in seen else each.events
    sources.store_reading(
        project, model.source, found, schema_version=model.schema_version, number=model.number
    )
