"""The retrain job: freeze the labels, train, score against the other models, and store."""

import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from safetensors import SafetensorError

from annotator.core import files
from annotator.core.storage import listing, names_in
from annotator.corpus.initial_stage import templates_of
from annotator.jobs.kinds import Run
from annotator.jobs.models import Job
from annotator.labelling.accepted import Accepted
from annotator.learning import scores, sources, training_data
from annotator.learning.active import StoredModel
from annotator.learning.checkpoints import CheckpointMirror
from annotator.learning.contests import Contests
from annotator.learning.estimate import course_for
from annotator.learning.evidence import Evidence, gather_evidence
from annotator.learning.models import ModelVersion
from annotator.learning.predictors import (
    fetch_part,
    load_predictor,
    starter_adaptation,
)
from annotator.learning.state import accepted_labels, recipe_for, state_of
from annotator.learning.training_data import DatasetInfo
from annotator.learning.versions import add_version, delete_old_weights
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.formats.native import Dataset, read_dataset
from extraction.scoring import score, scores_to_json
from extraction.starter.building import Starter
from extraction.starter.lines import SOURCE as STARTER
from extraction.training.course import Course
from extraction.training.report import Report
from extraction.training.teaching import Foundation

TRAINED = 0.94  # the share of the job that is done by then


def retrain(run: Run) -> Json:
    try:
        with run.scratch() as local:
            work = Retrain(run, local)
            model, info = work.make_model()
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"The worker could not read or write its files: {cause}. The live model is unchanged."
        ) from error
    with transaction.atomic():
        add_version(run, model, info.accepted or accepted_labels(run.project), work.on_dev)
        live = state_of(run.project).live == model
        report = {key: model.report[key] for key in ("scores", "notes")}
        return run.finish({"version": model.version, "live": live, **report})


def tidy(job: Job) -> None:
    """Remove the files of models that this job stored but never recorded, and old weights."""
    root = f"models/{job.project_id}"
    recorded = set(job.project.models.values_list("folder", flat=True))
    for name in listing(root)[0]:
        if name.startswith(f"{job.pk}-") and f"{root}/{name}" not in recorded:
            files.remove_folder(f"{root}/{name}")
    files.remove_folder(_folder_in_first_version(job))
    delete_old_weights(job.project)


def _folder_in_first_version(job: Job) -> str:
    """Where a job that version 0.1 began has its labels and its checkpoint."""
    return f"{files.TEMPORARY}/training/{job.project_id}/{job.pk}"


class Retrain:
    def __init__(self, run: Run, local: Path) -> None:
        self.run, self.project, self.local = run, run.project, local
        begun = _folder_in_first_version(run.job)
        self.shared = begun if default_storage.exists(f"{begun}/frozen") else run.folder
        self.state = state_of(self.project)
        # A project's first model does not wait for hundreds of megabytes that it can do without.
        self.recipe = replace(recipe_for(self.state), download_parser=self.state.live is not None)
        if self.recipe.model == "src-gat":  # which reads their matches as evidence
            self.recipe = replace(self.recipe, templates=templates_of(self.project))
        self.quick = bool(run.arguments.get("quick"))
        self.notes: list[str] = []
        self.contests = Contests(self.project, local, partial(run.progress, TRAINED), self.notes)
        self.on_dev: sources.Reading = {}
        self.course: Course | None = None  # that was expected, if this attempt did all the work

    def make_model(self) -> tuple[ModelVersion, DatasetInfo]:
        """Train, score and store a model. Its row is not saved yet."""
        started = time.monotonic()
        self.run.progress(0, "Gathering the labels")
        live, learnt = self._live_model()
        labels = self._labels(live, learnt)
        info, data = DatasetInfo.load(labels), read_dataset(labels)
        unlabelled = training_data.unlabelled_in(labels)
        report = self._train(info, data, unlabelled)

        self.project.refresh_from_db()
        predictor, names = load_predictor(self.local / "new/model"), Translator(self.project)
        self.on_dev = self.contests.read(predictor, data.dev, "Scoring on dev")
        pairs = [
            (
                names.translate(sentence.events, info.schema_version),
                names.translate(self.on_dev[sentence.text], info.schema_version),
            )
            for sentence in data.dev
        ]
        test_scores = None
        # A test film may have arrived, with some of the same text, since the labels were frozen.
        seen = {*unlabelled, *(sentence.text for sentence in data.train)}
        if info.started_from is None and (test := self._test_sentences(seen)):
            found = self.contests.read(predictor, test, "Scoring on test")
            test_scores = scores_to_json(
                score((s.events, names.translate(found[s.text], info.schema_version)) for s in test)
            )
        del predictor
        contest, more = None, Json()
        if live:
            rival = StoredModel.of_version(live)
            contest = self.contests.against(rival, {s.text for s in learnt}, data.dev, pairs)
        if self.state.starter:
            rival = StoredModel.of_starter(self.state.starter, self.project)
            more["starter_contest"] = self.contests.against(rival, set(), data.dev, pairs)

        self.run.progress(0.99, "Storing the model")
        folder = f"models/{self.project.pk}/{self.run.job.pk}-{uuid4().hex[:12]}"
        files.store_folder(self.local / "new", folder)
        notes = [*self.notes, *info.notes, *report.notes]
        if self.course:
            more["slowness"] = (time.monotonic() - started) / self.course.seconds
        model = ModelVersion(
            folder=folder,
            schema_version=info.schema_version,
            started_from=info.started_from,
            labels=info.labels,
            hours=info.hours,
            held_out_scenes=info.held_out_scenes,
            report={**report.to_json(), "notes": notes, **more},
            test_scores=test_scores,
            breakdown=scores.breakdown(pairs, self.project.schema_version),
            contest=contest,
        )
        return model, info

    def _live_model(self) -> tuple[ModelVersion | None, list[Sentence]]:
        """The live model and its labels. If its files are lost, the retrain goes on without it."""
        if live := self.state.live:
            try:
                return live, training_data.learnt_from(self._fetched(live, "labels"))
            except InputError as error:
                self.notes.append(f"Version {live.version} could not be used. {error}")
        return None, []

    def _labels(self, live: ModelVersion | None, learnt: list[Sentence]) -> Path:
        """Freeze the labels, or fetch those of an earlier attempt, whose checkpoint needs them."""
        folder, whole = self.local / "new/labels", f"{self.shared}/frozen"
        if default_storage.exists(whole):
            return files.fetch_folder(f"{self.shared}/labels", folder)
        start_from = live if self.quick else None
        unlabelled = training_data.unlabelled_in(self._fetched(live, "labels")) if live else []
        training_data.freeze(
            self.project, folder, self.recipe, learnt, start_from=start_from, unlabelled=unlabelled
        )
        evidence = self._gather(folder)
        training_data.add_unlabelled(folder, sorted(evidence.texts))
        evidence.save(self.local / "gathered")
        files.remove_folder(self.shared)
        files.store_folder(self.local / "gathered", f"{self.shared}/evidence")
        files.store_folder(folder, f"{self.shared}/labels")
        default_storage.save(whole, ContentFile(b""))
        return folder

    def _gather(self, labels: Path) -> Evidence:
        from extraction.networks.device import best_device  # it loads torch, which only workers may

        if not self.quick:
            count = DatasetInfo.load(labels).labels
            self.course = course_for(self.state, count, best_device().type)
        for_teacher = self.course.unlabelled if self.course else 0
        return gather_evidence(self.project, read_dataset(labels).dev, for_teacher)

    def _evidence(self) -> Evidence:
        folder = f"{self.shared}/evidence"
        if not names_in(folder):  # a job that version 0.1 began
            return Evidence()
        return Evidence.load(files.fetch_folder(folder, self.local / "evidence"))

    def _foundation(self, info: DatasetInfo) -> Foundation | None:
        """The starter, in the names of the frozen labels, if this run can build on it."""
        starter = self.state.starter
        if not starter or not self.recipe.continues("src-gat", starter.encoder):
            return None
        if info.schema_version != self.project.schema_version:
            self.notes.append("The schema changed meanwhile, so the starter was not built on.")
            return None
        try:
            weights = fetch_part(StoredModel.of_starter(starter, self.project), "model", self.local)
        except InputError as error:
            self.notes.append(f"The starter could not be used. {error}")
            return None
        adaptation = starter_adaptation(self.project)
        return Starter(starter.stage, starter.encoder).foundation(adaptation, weights)

    def _train(self, info: DatasetInfo, data: Dataset, unlabelled: list[str]) -> Report:
        self.run.progress(0.01, "Starting the trainer")
        from extraction.training.learning import Materials, learn

        recipe, sentences, evidence = self.recipe, data.train, self._evidence()
        starter = self._foundation(info)
        if info.replayed is not None:
            earlier = self.project.models.get(version=info.started_from or 0)
            recipe = replace(recipe, start_from=self._fetched(earlier, "model"))
            sentences = [data.train[line] for line in info.replayed]
            if STARTER not in earlier.report.get("taught_by", ()):
                starter = None
        mirror = CheckpointMirror(self.local / "checkpoint", f"{self.shared}/checkpoints")

        def progress(share: float, phrase: str) -> None:
            self.run.progress(0.01 + (TRAINED - 0.01) * share, phrase)
            mirror.update()

        materials = Materials(
            data.schema,
            sentences,
            data.dev,
            starter,
            evidence.teaching,
            unlabelled if recipe.own_encoder else evidence.unlabelled,
            evidence.with_event,
        )
        return learn(
            materials,
            self.local / "new/model",
            recipe,
            minutes=0 if self.quick else settings.RETRAIN_MINUTES,
            progress=progress,
            checkpoints=mirror.local,
        )

    def _test_sentences(self, seen: set[str]) -> list[Sentence]:
        return [s for s in Accepted(self.project).sentences("test") if s.text not in seen]

    def _fetched(self, model: ModelVersion, part: str) -> Path:
        return fetch_part(StoredModel.of_version(model), part, self.local)
