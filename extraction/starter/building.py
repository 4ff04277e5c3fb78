"""Train the starter on first use, and keep it. Torch loads only when there is training to do."""

import os
import random
import shutil
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from extraction.errors import InputError
from extraction.events import Sentence
from extraction.languages import ENGLISH
from extraction.progress import Progress, silently
from extraction.schema import movie_schema
from extraction.screening.screen import movie_templates
from extraction.starter.lines import SOURCE, Adaptation, sentence_folder, starter_sentences
from extraction.starter.marks import digest
from extraction.starter.varying import varied
from extraction.training.recipe import FAST_ENCODERS, Recipe
from extraction.training.teaching import Foundation

RECIPE_VERSION = 2  # raise it when a change to training should rebuild every installation's starter
HELD_OUT = 0.03  # of the sentences, to calibrate on


@dataclass(frozen=True)
class Stage:
    sentences: int | None  # None: all
    variations: int = 0  # further readings of them, each time with other names and neighbours


# In the order in which to build them. The quick one suggests while the full one trains.
STAGES = {"quick": Stage(2500), "full": Stage(None, variations=3)}


def default_folder() -> Path:
    from platformdirs import user_cache_dir  # which a bare GPU image lacks

    return Path(os.environ.get("SCENEMARK_HOME") or user_cache_dir("scenemark")) / "starter"


@dataclass(frozen=True)
class Starter:
    """One stage of the starter. Its model is an ordinary saved model with the movie schema."""

    stage: str = "full"
    encoder: str | None = None  # by default the fast English one, on any device
    seed: int = 0
    root: Path | None = None  # where the models are kept; by default `default_folder()`

    @property
    def recipe(self) -> Recipe:
        encoder, layers = (self.encoder, None) if self.encoder else FAST_ENCODERS[ENGLISH]
        return Recipe(
            encoder=encoder,
            layers=layers,
            language=ENGLISH,
            seed=self.seed,
            parser="none",
            parser_folder=None,
            epochs=1,
            graph="chain",
            templates=tuple(movie_templates(ENGLISH)),
        )

    @property
    def fingerprint(self) -> str:
        """A digest of the data and the recipe. When either changes, the starter is built again."""
        recipe = self.recipe
        examples = digest(sentence_folder()), STAGES[self.stage]
        settings = (RECIPE_VERSION, recipe.encoder, recipe.layers, recipe.seed)
        described = (settings, recipe.templates, examples)
        return sha256(repr((movie_schema(), described)).encode()).hexdigest()[:16]

    @property
    def folder(self) -> Path:
        """Where the model is. The folder exists only once the model is whole."""
        return (self.root or default_folder()) / f"{self.stage}-{self.fingerprint}"

    def build(self, progress: Progress = silently) -> Path:
        """Return the model's folder, after training it if nobody has yet.

        If another process is training it, wait for that one. A run that was stopped resumes.
        """
        if (folder := self.folder).exists():
            return folder
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder.with_suffix(".lock"))
            while not _acquired(lock):
                progress(0, "Waiting for another process, which is building the starter")
        except OSError as error:
            raise InputError(
                f"The starter cannot be kept in {folder.parent}: {error.strerror}."
            ) from error
        try:
            if not folder.exists():
                self._train(folder, progress)
        finally:
            lock.release()
        return folder

    def foundation(self, adaptation: Adaptation, folder: Path | None = None) -> Foundation:
        """What retraining builds on. `folder` is a copy of the model, if it is kept elsewhere."""
        return Foundation(
            folder or self.folder,
            str(self.recipe.encoder),
            adaptation.teaching(passes=1),
            adaptation.renaming(),
        )

    def _sentences(self) -> list[Sentence]:
        every = starter_sentences()
        return random.Random(self.seed).sample(every, len(every))[: STAGES[self.stage].sentences]

    def _train(self, folder: Path, progress: Progress) -> None:
        progress(0, "Starting the trainer")
        from extraction.prediction.folder import load_model, save_model
        from extraction.training.train import train

        work, sentences = folder.with_suffix(".unfinished"), self._sentences()
        held = max(1, round(HELD_OUT * len(sentences)))
        lesson = sentences[held:]
        for number in range(STAGES[self.stage].variations):
            lesson += varied(sentences[held:], f"{self.seed} {number}")
        train(
            movie_schema(),
            lesson,
            sentences[:held],
            work / "model",
            self.recipe,
            progress=progress,
            checkpoints=work,
        )
        network, decoder = load_model(work / "model")
        network.config = replace(network.config, taught_by={SOURCE: len(sentences) - held})
        save_model(work / "model", network, decoder)
        (work / "model").replace(folder)
        shutil.rmtree(work)


def _acquired(lock: FileLock) -> bool:
    try:
        lock.acquire(timeout=1)
    except Timeout:
        return False
    return True
