"""Make the best model that the time allows, from labels, the starter and unlabelled text."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from extraction.events import Sentence
from extraction.languages import language_of
from extraction.networks.device import best_device
from extraction.progress import Progress, between, silently
from extraction.schema import Schema
from extraction.training.course import (
    STARTER_RATE_SHARE,
    Amounts,
    Course,
    choose_course,
    epochs_from_starter,
)
from extraction.training.examples import hold_out
from extraction.training.recipe import Recipe
from extraction.training.report import Report
from extraction.training.teacher import teach
from extraction.training.teaching import Foundation, Teaching
from extraction.training.train import train

TEACHER_SHARE = 0.7  # of the run's time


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
    """Follow the course that `choose_course` gives, and save the model as `train` does."""
    started, starter = time.monotonic(), materials.starter
    if starter and not recipe.continues("src-gat", starter.encoder):
        starter = None
    course = _course(materials, starter, recipe, minutes)
    teaching, notes = list(materials.teaching), []
    labels, dev = materials.labels, materials.dev
    if course.teacher:
        if not dev:  # or the teacher would learn from the sentences that its student is scored on
            labels, dev = hold_out(labels)
            notes.append(f"There is no dev set, so {len(dev)} training sentences were held out.")
        lessons = [*teaching, *([replace(starter.teaching, passes=1)] if starter else [])]
        teaching.append(
            teach(
                materials.schema,
                labels,
                dev,
                replace(recipe, encoder=course.teacher, layers=None),
                lessons,
                materials.unlabelled,
                materials.with_event,
                count=course.unlabelled,
                progress=between(progress, 0, TEACHER_SHARE),
                checkpoints=checkpoints,
            )
        )
        progress = between(progress, TEACHER_SHARE, 1)

    def run(own: Recipe, extra: list[Teaching], folder: Path, part: Progress) -> Report:
        return train(
            materials.schema,
            labels,
            dev,
            folder,
            own,
            teaching=teaching + extra,
            unlabelled=materials.unlabelled,
            progress=part,
            checkpoints=checkpoints,
        )

    first = between(progress, 0, 0.5) if course.also_afresh else progress
    if starter and course.from_starter:
        warm = replace(
            recipe,
            start_from=starter.folder,
            renaming=starter.renaming,
            epochs=recipe.epochs or epochs_from_starter(len(labels)),
            rate_share=STARTER_RATE_SHARE,
        )
        report = run(warm, [starter.teaching], out, first)
    elif starter and recipe.start_from:
        report = run(replace(recipe, rate_share=STARTER_RATE_SHARE), [starter.teaching], out, first)
    else:
        report = run(recipe, [], out, first)
    if course.also_afresh:
        with TemporaryDirectory() as scratch:
            rival = run(recipe, [], Path(scratch), between(progress, 0.5, 1))
            if rival.dev_score > report.dev_score:
                copytree(scratch, out, dirs_exist_ok=True)
                report = rival
                notes.append("The model scored higher on dev without the starter, so it has none.")
    seconds = round(time.monotonic() - started, 1)
    return replace(report, seconds=seconds, notes=notes + report.notes)


def _course(
    materials: Materials, starter: Foundation | None, recipe: Recipe, minutes: float | None
) -> Course:
    amounts = Amounts(
        len(materials.labels),
        len(materials.unlabelled),
        sum(len(each.sentences) for each in materials.teaching),
        len(starter.teaching.sentences) if starter else 0,
    )
    language = language_of([each.text for each in materials.labels], recipe.language)
    stated = replace(recipe, language=language)
    return choose_course(stated, amounts, device=best_device().type, minutes=minutes)
