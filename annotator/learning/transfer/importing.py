"""Check an imported model, score it against the live one, and record it as a version."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from uuid import uuid4

from django.db import transaction

from annotator.accounts.models import User
from annotator.core import files
from annotator.core.errors import ConflictError
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import JobQueue
from annotator.labelling.accepted import Accepted
from annotator.learning import scores, training
from annotator.learning.active import StoredModel
from annotator.learning.contests import Contests
from annotator.learning.dev_set import dev_labels, is_enough
from annotator.learning.figures import hours_worked
from annotator.learning.held_out import hold_out_scenes
from annotator.learning.models import ModelVersion
from annotator.learning.predictors import load_predictor, texts_learnt
from annotator.learning.sources import Reading
from annotator.learning.state import state_of
from annotator.learning.training_data import MOST_DEV, trainable
from annotator.learning.transfer import origins
from annotator.learning.transfer.origins import Origin
from annotator.learning.versions import record_version
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.formats.native import write_sentences
from extraction.prediction.names import NameMap
from extraction.prediction.predictor import Predictor
from extraction.prediction.untrusted import copy_safely
from extraction.progress import Progress, silently
from extraction.scoring import score, scores_to_json
from extraction.training.report import Report

UNKNOWN_TEXT = (
    "Its training text is unknown. If that held this project's dev sentences, its scores are too "
    "high; if it held test sentences, so is any score on test."
)
TRIAL = "Ann shoots, and Bo runs to the door."


@job_kind("import a model", JobQueue.MODEL, tidy=training.tidy)
def import_job(run: Run) -> Json:
    given, project, by = run.arguments, run.project, run.job.user
    assert by is not None
    with run.scratch() as local, origin_of(given, project, by, with_weights=True) as origin:
        check_same_schema(project, given["schema_version"])
        names = origin.proposal(project).changed(given["types"], given["roles"])
        model, on_dev = Import(project, local, run.progress).store(origin, names, f"{run.job.pk}-")
    with transaction.atomic():
        model.job = run.job
        return run.finish(_recorded(project, model, on_dev, by))


def import_now(project: Project, origin: Origin, names: NameMap, local: Path) -> Json:
    """Import in this process, for the command line."""
    model, on_dev = Import(project, local, silently).store(origin, names, "imported-")
    with _removed_on_error(model.folder):
        return _recorded(project, model, on_dev, None)


def origin_of(
    given: Json, project: Project, by: User, *, with_weights: bool
) -> AbstractContextManager[Origin]:
    if "upload" in given:
        return origins.from_upload(given["upload"], given["name"])
    if model := origins.copyable(by, project).filter(pk=given["copy"]).first():
        return origins.from_version(model, with_weights=with_weights)
    raise ConflictError("That model's weights are deleted, or you are not its project's admin.")


def check_same_schema(project: Project, version: int) -> None:
    if project.schema_version != version:
        raise ConflictError("The schema has changed since the preview. Choose the model again.")


def _recorded(project: Project, model: ModelVersion, on_dev: Reading, by: User | None) -> Json:
    record_version(project, model, on_dev, by=by)
    report = {key: model.report[key] for key in ("scores", "notes")}
    return {"version": model.version, "live": state_of(project).live == model, **report}


@contextmanager
def _removed_on_error(folder: str) -> Iterator[None]:
    try:
        yield
    except BaseException:
        files.remove_folder(folder)
        raise


@dataclass
class Import:
    project: Project
    local: Path
    progress: Progress

    def store(self, origin: Origin, names: NameMap, prefix: str) -> tuple[ModelVersion, Reading]:
        """Score and store the model. Gives its row, which is not saved yet, and its dev events."""
        project, new, state = self.project, self.local / "new", state_of(self.project)
        self.progress(0, "Checking the model")
        config = copy_safely(origin.folder, new / "model")
        names.save(new / "model")
        predictor = _tried(new / "model")

        contests = Contests(project, self.local, partial(self.progress, 0.5))
        seen = texts_learnt(state.live, self.local)
        dev, held_out_scenes = self._dev(seen)
        on_dev = contests.read(predictor, dev, "Scoring on dev")
        del predictor
        pairs = [(sentence.events, on_dev[sentence.text]) for sentence in dev]
        contest, more = None, Json()
        if state.live:
            contest = contests.against(StoredModel.of_version(state.live), seen, dev, pairs)
        if state.starter and dev:
            starter = StoredModel.of_starter(state.starter, project)
            more["starter_contest"] = contests.against(starter, set(), dev, pairs)

        notes = [UNKNOWN_TEXT, *_left_out(names), *contests.notes]
        if contest and not contest["sentences"]:
            notes.append("No label could compare it with the live model, so that one stays live.")
        if config.language != project.language:
            notes.append("It was trained on another language than this project's.")
        report = Report(
            scores_to_json(score(pairs)) if dev else {},
            *(config.model, config.encoder, config.graph, config.parser),
            device="",
            seconds=0,
            epochs=0,
            best_epoch=0,
            train_sentences=0,
            dev_sentences=len(dev),
            notes=notes,
        )
        self.progress(0.95, "Storing the model")
        (new / "labels").mkdir()
        write_sentences(new / "labels/dev.jsonl", dev)
        project.schema.save(new / "labels/schema.json")
        model = ModelVersion(
            folder=f"models/{project.pk}/{prefix}{uuid4().hex[:12]}",
            imported_from=origin.name,
            schema_version=project.schema_version,
            labels=0,
            hours=hours_worked(project),
            held_out_scenes=held_out_scenes,
            report={**report.to_json(), **more},
            breakdown=scores.breakdown(pairs, project.schema_version),
            contest=contest,
        )
        with _removed_on_error(model.folder):
            files.store_folder(new, model.folder)
        return model, on_dev

    def _dev(self, seen: set[str]) -> tuple[list[Sentence], bool]:
        """As in a retrain: dev, with some scenes of training films while it has too few labels."""
        dev = dev_labels(self.project, MOST_DEV)
        if is_enough(dev):
            return dev, False
        scenes = hold_out_scenes(list(trainable(Accepted(self.project)).values()), seen)
        return dev + scenes, bool(scenes)


def _tried(folder: Path) -> Predictor:
    """Open the model and have it read a sentence, so that a broken one fails here."""
    try:
        predictor = load_predictor(folder)
        for prediction in predictor.predict([TRIAL], near_misses=True):
            if not 0 <= prediction.trigger_uncertainty <= 1:
                raise ValueError("its weights are not numbers")
    except Exception as error:  # any setting or weight may be wrong, and fail in its own way
        cause = str(error).replace(f" in {folder}", "").replace(str(folder), "")
        raise InputError(f"This model does not run. {cause[:300]}") from error
    return predictor


def _left_out(names: NameMap) -> Iterator[str]:
    if lost := [name for name, new in names.types.items() if not new]:
        yield f"These types of its own are left out: {', '.join(lost)}."
    if unknown := [name for name in names.schema.event_types if name not in names.types.values()]:
        yield f"It never finds these types: {', '.join(unknown)}."
