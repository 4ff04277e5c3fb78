"""Make the best model that the time allows, from labels, the starter and unlabelled text."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.languages import language_of
from extraction.networks.device import best_device
from extraction.prediction.model import Model
from extraction.progress import Progress, between, silently
from extraction.schema import Schema
from extraction.scoring import combined_f1, score
from extraction.training.course import Amounts, Continuation, Course, choose_course, mean_size
from extraction.training.examples import with_dev
from extraction.training.recipe import Recipe
from extraction.training.report import Report
from extraction.training.teacher import teach
from extraction.training.teaching import Foundation, Teaching
from extraction.training.train import train

# Shares of the run's time, by which the teacher and then its student are done.
TEACHER_DONE, STUDENT_DONE = 0.6, 0.88
# A starter that scores less than this share of what is built on it labels in another way.
STARTER_AGREES = 0.8
ENOUGH_TO_START_AFRESH = 300  # labels


@dataclass(frozen=True)
class Materials:
    """Everything to learn from. The caller keeps the text of dev and test films out of it."""

    schema: Schema
    labels: Sequence[Sentence]
    dev: Sequence[Sentence]
    starter: Foundation | None = None
    teaching: Sequence[Teaching] = ()
    unlabelled: Sequence[str] = ()
    with_event: Collection[str] = ()  # unlabelled texts in which the filter found an event


def learn(
    materials: Materials,
    out: Path,
    recipe: Recipe,
    *,
    minutes: float | None = None,
    progress: Progress = silently,
    checkpoints: Path | None = None,
) -> Report:
    """Follow the course that `choose_course` gives, and save the model as `train` does.

    A teacher's labels, and the starter, are kept only where dev says that they help.
    """
    started = time.monotonic()
    if materials.starter and not recipe.continues("src-gat", materials.starter.encoder):
        materials = replace(materials, starter=None)
    labels, dev, notes = with_dev(materials.labels, materials.dev)  # the same for every rival
    materials = replace(materials, labels=labels, dev=dev)
    course, run = _course(materials, recipe, minutes), _Run(out, recipe, checkpoints)
    if materials.starter and not course.from_starter and not recipe.start_from:
        teaching = [*materials.teaching, materials.starter.teaching]
        materials = replace(materials, starter=None, teaching=teaching)
    if course.teacher:
        try:
            lesson = _lesson(materials, recipe, course, progress, checkpoints)
        except InputError as error:  # as when its encoder cannot be downloaded
            notes.append(f"Training went on without a teacher. {error}")
        else:
            taught = replace(materials, teaching=[*materials.teaching, lesson])
            run.attempt(taught, between(progress, TEACHER_DONE, STUDENT_DONE))
            progress = between(progress, STUDENT_DONE, 1)
    had_teacher = run.best is not None
    report, won = run.attempt(materials, progress)
    if won and had_teacher:
        notes.append("The teacher's labels did not raise the score on dev, so they were left out.")
    if course.from_starter and _starter_differs(materials, report):
        afresh = replace(materials, starter=None)
        report, won = run.attempt(afresh, lambda _, phrase: progress(1, f"Afresh: {phrase}"))
        if won:
            notes.append("The model scored higher on dev without the starter, so it has none.")
    seconds = round(time.monotonic() - started, 1)
    return replace(report, seconds=seconds, notes=notes + report.notes)


@dataclass
class _Run:
    """Trains rival models, and keeps in `out` the one that scores best on dev."""

    out: Path
    recipe: Recipe
    checkpoints: Path | None
    best: Report | None = None

    def attempt(self, materials: Materials, progress: Progress) -> tuple[Report, bool]:
        """Return the best model's report, and whether that is the one just trained."""
        if self.best is None:
            self.best = self._train(materials, self.out, progress)
            return self.best, True
        with TemporaryDirectory() as scratch:
            report = self._train(materials, Path(scratch), progress)
            if won := report.dev_score > self.best.dev_score:
                copytree(scratch, self.out, dirs_exist_ok=True)
                self.best = report
        return self.best, won

    def _train(self, materials: Materials, folder: Path, progress: Progress) -> Report:
        recipe, teaching = self.recipe, list(materials.teaching)
        if starter := materials.starter:
            onward = Continuation.of(len(materials.labels))
            share = min(1.0, onward.replayed / len(starter.teaching.sentences))
            teaching.append(replace(starter.teaching, passes=share))
            recipe = replace(recipe, rate_share=onward.rate_share)
            if not recipe.start_from:
                epochs = recipe.epochs or onward.epochs
                recipe = replace(
                    recipe, start_from=starter.folder, renaming=starter.renaming, epochs=epochs
                )
        return train(
            materials.schema,
            materials.labels,
            materials.dev,
            folder,
            recipe,
            teaching=teaching,
            unlabelled=materials.unlabelled,
            progress=progress,
            checkpoints=self.checkpoints,
        )


def _course(materials: Materials, recipe: Recipe, minutes: float | None) -> Course:
    texts = [each.text for each in materials.labels]
    amounts = Amounts(
        len(texts),
        len(materials.unlabelled),
        sum(len(each.sentences) for each in materials.teaching),
        len(materials.starter.teaching.sentences) if materials.starter else 0,
        mean_size(texts),
    )
    stated = replace(recipe, language=language_of(texts, recipe.language))
    return choose_course(stated, amounts, device=best_device().type, minutes=minutes)


def _lesson(
    materials: Materials,
    recipe: Recipe,
    course: Course,
    progress: Progress,
    checkpoints: Path | None,
) -> Teaching:
    starter = [materials.starter.teaching] if materials.starter else []
    return teach(
        materials.schema,
        materials.labels,
        materials.dev,
        replace(recipe, encoder=course.teacher, layers=None),
        [*materials.teaching, *starter],
        materials.unlabelled,
        materials.with_event,
        count=course.unlabelled,
        progress=between(progress, 0, TEACHER_DONE),
        checkpoints=checkpoints,
    )


def _starter_differs(materials: Materials, built: Report) -> bool:
    """Whether the labels are so unlike the starter's that a model may do better without it."""
    starter, dev = materials.starter, materials.dev
    if not starter or len(materials.labels) < ENOUGH_TO_START_AFRESH:
        return False
    predictions = Model.load(starter.folder).predict(sentence.text for sentence in dev)
    found = (starter.renaming.apply(each.events, materials.schema) for each in predictions)
    scores = score(zip((sentence.events for sentence in dev), found, strict=True))
    return combined_f1(scores) < STARTER_AGREES * built.dev_score
