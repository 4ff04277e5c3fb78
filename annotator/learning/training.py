"""The retrain job: freeze the labels, train, score against the live model, and store."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from safetensors import SafetensorError

from annotator.core import files
from annotator.core.storage import listing
from annotator.jobs.kinds import Run
from annotator.jobs.models import Job
from annotator.labelling.accepted import Accepted
from annotator.learning import scores, training_data
from annotator.learning.checkpoints import CheckpointMirror
from annotator.learning.models import ModelVersion
from annotator.learning.predictors import load_predictor
from annotator.learning.state import accepted_labels, recipe_for, state_of
from annotator.learning.training_data import DatasetInfo
from annotator.learning.versions import add_version, delete_old_weights
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.formats.native import Dataset, read_dataset
from extraction.scoring import Events, score, scores_to_json
from extraction.training.report import Report

TRAINED = 0.94  # the share of the job that is done by then


def retrain(run: Run) -> Json:
    try:
        with run.scratch() as local:
            model, info = Retrain(run, local).make_model()
    except (OSError, SafetensorError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"The worker could not read or write its files: {cause}. The live model is unchanged."
        ) from error
    with transaction.atomic():
        add_version(run, model, info.accepted or accepted_labels(run.project))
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
        self.recipe = recipe_for(self.state)
        self.notes: list[str] = []

    def make_model(self) -> tuple[ModelVersion, DatasetInfo]:
        """Train, score and store a model. Its row is not saved yet."""
        self.run.progress(0, "Gathering the labels")
        live, learnt = self._live_model()
        labels = self._labels(live, learnt)
        info, data = DatasetInfo.load(labels), read_dataset(labels)
        unlabelled = training_data.unlabelled_in(labels)
        report = self._train(info, data, unlabelled)

        self.project.refresh_from_db()
        predict = self._predictor(self.local / "new/model", info.schema_version)
        names = Translator(self.project)
        gold = [names.translate(sentence.events, info.schema_version) for sentence in data.dev]
        pairs = list(zip(gold, predict(data.dev, "Scoring on dev"), strict=True))
        test_scores = None
        # A test film may have arrived, with some of the same text, since the labels were frozen.
        seen = {*unlabelled, *(sentence.text for sentence in data.train)}
        if info.started_from is None and (test := self._test_sentences(seen)):
            found = predict(test, "Scoring on test")
            test_scores = scores_to_json(score(zip((s.events for s in test), found, strict=True)))
        del predict
        contest = live and self._contest(live, {s.text for s in learnt}, data.dev, pairs)

        self.run.progress(0.99, "Storing the model")
        folder = f"models/{self.project.pk}/{self.run.job.pk}-{uuid4().hex[:12]}"
        files.store_folder(self.local / "new", folder)
        notes = [*self.notes, *info.notes, *report.notes]
        model = ModelVersion(
            folder=folder,
            schema_version=info.schema_version,
            started_from=info.started_from,
            labels=info.labels,
            hours=info.hours,
            held_out_scenes=info.held_out_scenes,
            report={**report.to_json(), "notes": notes},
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
        start_from = live if self.run.arguments.get("quick") else None
        unlabelled = training_data.unlabelled_in(self._fetched(live, "labels")) if live else []
        training_data.freeze(
            self.project, folder, self.recipe, learnt, start_from=start_from, unlabelled=unlabelled
        )
        files.remove_folder(self.shared)
        files.store_folder(folder, f"{self.shared}/labels")
        default_storage.save(whole, ContentFile(b""))
        return folder

    def _train(self, info: DatasetInfo, data: Dataset, unlabelled: list[str]) -> Report:
        self.run.progress(0.01, "Starting the trainer")
        from extraction.training.train import train  # it loads torch, which only workers may

        recipe, sentences = self.recipe, data.train
        if info.replayed is not None:
            earlier = self.project.models.get(version=info.started_from or 0)
            recipe = replace(recipe, start_from=self._fetched(earlier, "model"))
            sentences = [data.train[line] for line in info.replayed]
        mirror = CheckpointMirror(self.local / "checkpoint", f"{self.shared}/checkpoints")

        def progress(share: float, phrase: str) -> None:
            self.run.progress(0.01 + (TRAINED - 0.01) * share, phrase)
            mirror.update()

        out = self.local / "new/model"
        return train(
            data.schema,
            sentences,
            data.dev,
            out,
            recipe,
            unlabelled=unlabelled,
            progress=progress,
            checkpoints=mirror.local,
        )

    def _test_sentences(self, seen: set[str]) -> list[Sentence]:
        return [s for s in Accepted(self.project).sentences("test") if s.text not in seen]

    def _contest(
        self, live: ModelVersion, seen: set[str], dev: list[Sentence], pairs: scores.Pairs
    ) -> Json | None:
        """Score both models on today's dev labels, except any that the live one learnt from."""
        fair = [n for n, sentence in enumerate(dev) if sentence.text not in seen]
        try:
            predict = self._predictor(self._fetched(live, "model"), live.schema_version)
        except InputError as error:
            self.notes.append(f"Version {live.version} could not be scored. {error}")
            return None
        theirs = predict([dev[n] for n in fair], f"Scoring version {live.version}")
        return {
            "version": live.version,
            "sentences": len(fair),
            "own": scores.mean_f1([pairs[n] for n in fair]),
            "theirs": scores.mean_f1([(pairs[n][0], e) for n, e in zip(fair, theirs, strict=True)]),
        }

    def _predictor(
        self, folder: Path, schema_version: int
    ) -> Callable[[Sequence[Sentence], str], list[Events]]:
        model, names = load_predictor(folder), Translator(self.project)

        def predict(sentences: Iterable[Sentence], phrase: str) -> list[Events]:
            found: list[Events] = []
            for prediction in model.predict(sentence.text for sentence in sentences):
                self.run.progress(TRAINED, phrase)
                found.append(names.translate(prediction.events, schema_version))
            return found

        return predict

    def _fetched(self, model: ModelVersion, part: str) -> Path:
        folder = self.local / str(model.version) / part
        return folder if folder.exists() else files.fetch_folder(f"{model.folder}/{part}", folder)
