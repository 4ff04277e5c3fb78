"""The retrain job: freeze the labels, train, score against the live model, and store."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from safetensors import SafetensorError

from annotator.jobs.kinds import Run
from annotator.labelling.accepted import Accepted
from annotator.learning import files, material, scores
from annotator.learning.learners import learner_of, recipe_for
from annotator.learning.material import About
from annotator.learning.models import ModelVersion
from annotator.learning.unlabelled import unlabelled_text
from annotator.learning.versions import add_version, tidy_storage
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.formats.native import Dataset, read_dataset
from extraction.scoring import Events, score, scores_to_json
from extraction.training.report import Report

TRAINED = 0.94  # the share of the job that is done by then


def retrain(run: Run) -> Json:
    model = ModelVersion.objects.filter(job=run.job).first()  # if its worker died just after
    with run.at_the_end(lambda: tidy_storage(run.project, ended=run.job)):
        try:
            with files.scratch(run) as local:
                model = model or Retrain(run, local).make_model()
        except (OSError, SafetensorError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"The worker could not read or write its files: {cause}. "
                "The live model is unchanged."
            ) from error
    report = model.report
    live = learner_of(run.project).live == model
    return {"version": model.version, "live": live, **{k: report[k] for k in ("scores", "notes")}}


class Retrain:
    def __init__(self, run: Run, local: Path) -> None:
        self.run, self.project, self.local = run, run.project, local
        self.shared = f"passing/training/{self.project.pk}/{run.job.pk}"  # outlives this attempt
        self.learner = learner_of(self.project)
        self.recipe = recipe_for(self.learner)
        self.notes: list[str] = []

    def make_model(self) -> ModelVersion:
        self.run.progress(0, "Gathering the labels")
        live, learnt = self._live_model()
        labels = self._labels(live, learnt)
        about, data = About.load(labels), read_dataset(labels)
        report = self._train(about, data)

        self.project.refresh_from_db()
        predict = self._predictor(self.local / "new/model", about.schema_version)
        names = Translator(self.project)
        gold = [names.translate(sentence.events, about.schema_version) for sentence in data.dev]
        pairs = list(zip(gold, predict(data.dev, "Scoring on dev"), strict=True))
        test_scores = None
        if about.started_from is None and (test := list(Accepted(self.project).sentences("test"))):
            found = predict(test, "Scoring on test")
            test_scores = scores_to_json(score(zip((s.events for s in test), found, strict=True)))
        del predict
        contest = live and self._contest(live, {s.text for s in learnt}, data.dev, pairs)

        self.run.progress(0.99, "Storing the model")
        folder = f"models/{self.project.pk}/{self.run.job.pk}-{uuid4().hex[:12]}"
        files.store(self.local / "new", folder)
        notes = [*self.notes, *about.notes, *report.notes]
        model = ModelVersion(
            folder=folder,
            schema_version=about.schema_version,
            started_from=about.started_from,
            labels=about.labels,
            hours=about.hours,
            held_out_scenes=about.held_out_scenes,
            report={**report.to_json(), "notes": notes, "films_read": about.films_read},
            test_scores=test_scores,
            breakdown=scores.breakdown(pairs, self.project.schema_version),
            contest=contest,
        )
        return add_version(self.run, model)

    def _live_model(self) -> tuple[ModelVersion | None, list[Sentence]]:
        """Lost files must not stop the retrain that would replace them."""
        if live := self.learner.live:
            try:
                return live, material.learnt_from(self._fetched(live, "labels"))
            except InputError as error:
                self.notes.append(f"Version {live.version} could not be used. {error}")
        return None, []

    def _labels(self, live: ModelVersion | None, learnt: list[Sentence]) -> Path:
        """A resumed job keeps its first attempt's labels, which its checkpoint depends on."""
        folder, whole = self.local / "new/labels", f"{self.shared}/frozen"
        if default_storage.exists(whole):
            return files.fetch(f"{self.shared}/labels", folder)
        start_from = live if self.run.arguments.get("quick") else None
        material.freeze(self.project, folder, self.recipe, learnt, start_from=start_from)
        files.remove(self.shared)
        files.store(folder, f"{self.shared}/labels")
        default_storage.save(whole, ContentFile(b""))
        return folder

    def _train(self, about: About, data: Dataset) -> Report:
        self.run.progress(0.01, "Starting the trainer")
        from extraction.training.train import train

        recipe, sentences = self.recipe, data.train
        if about.replayed is not None:
            earlier = self.project.models.get(version=about.started_from or 0)
            recipe = replace(recipe, start_from=self._fetched(earlier, "model"))
            sentences = [data.train[line] for line in about.replayed]
        mirror = files.CheckpointMirror(self.local / "checkpoint", f"{self.shared}/checkpoints")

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
            unlabelled=unlabelled_text(self.project, about.films_read, data.dev),
            progress=progress,
            checkpoints=mirror.local,
        )

    def _contest(
        self, live: ModelVersion, seen: set[str], dev: list[Sentence], pairs: scores.Pairs
    ) -> Json | None:
        """Both models on today's dev labels, but for any that the live one learnt from."""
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
        from extraction.prediction.model import Model

        model, names = Model.load(folder), Translator(self.project)

        def predict(sentences: Iterable[Sentence], phrase: str) -> list[Events]:
            found: list[Events] = []
            for prediction in model.predict(sentence.text for sentence in sentences):
                self.run.progress(TRAINED, phrase)
                found.append(names.translate(prediction.events, schema_version))
            return found

        return predict

    def _fetched(self, model: ModelVersion, part: str) -> Path:
        folder = self.local / str(model.version) / part
        return folder if folder.exists() else files.fetch(f"{model.folder}/{part}", folder)
