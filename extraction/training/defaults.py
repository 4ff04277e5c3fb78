"""Train the default model on a dataset: on the strong encoder if there is time, or the fast one."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import torch

from extraction.formats.native import Dataset
from extraction.languages import language_of
from extraction.networks.device import best_device, has_bfloat16
from extraction.networks.encoder import EncoderError
from extraction.progress import Progress, silently
from extraction.screening.screen import movie_templates
from extraction.starter.building import Starter
from extraction.starter.lines import Adaptation
from extraction.training.course import MOST_MINUTES, Amounts, mean_size, strong_encoder_fits
from extraction.training.learning import Materials, learn
from extraction.training.recipe import STRONG_ENCODERS, Recipe
from extraction.training.report import Report
from extraction.training.train import train


def is_default(recipe: Recipe) -> bool:
    """Whether the recipe leaves the model, its parts and its encoder to us."""
    free = ("seed", "epochs", "language", "parser", "parser_folder")
    return recipe == Recipe(**{name: getattr(recipe, name) for name in free})


def train_default(
    data: Dataset,
    out: Path,
    recipe: Recipe,
    *,
    minutes: float = MOST_MINUTES,
    starter: Starter | None = None,
    build: Callable[[Starter], Path] = Starter.build,
    progress: Progress = silently,
    checkpoints: Path | None = None,
) -> Report:
    """The strong encoder reads the starter's sentences, and the fast one goes on from its model."""
    texts, device = [sentence.text for sentence in data.train], best_device()
    language, adaptation = language_of(texts, recipe.language), Adaptation(data.schema)
    bare = not all(map(find_spec, ("lemminflect", "platformdirs")))  # as a GPU image may be
    if bare or not texts or not adaptation.suits(language):
        starter = None
    teaching = [adaptation.teaching(passes=1)] if starter else []
    lines = sum(len(each.sentences) for each in teaching)
    amounts, notes = Amounts(len(texts), starter=lines, size=mean_size(texts)), []
    if device.type == "cuda" or strong_encoder_fits(recipe, amounts, minutes, _speed(device)):
        templates = tuple(movie_templates(language)) if starter else ()
        strong = replace(recipe, encoder=STRONG_ENCODERS[language], templates=templates)
        try:
            return train(
                data.schema,
                data.train,
                data.dev,
                out,
                strong,
                teaching=teaching,
                progress=progress,
                checkpoints=checkpoints,
            )
        except EncoderError as error:
            if device.type == "cuda":
                raise
            notes.append(f"Training went on with the fast encoder. {error}")
    foundation = starter.foundation(adaptation, build(starter)) if starter else None
    materials = Materials(data.schema, data.train, data.dev, foundation)
    report = learn(materials, out, recipe, progress=progress, checkpoints=checkpoints)
    return replace(report, notes=notes + report.notes)


def _speed(device: torch.device) -> float:
    """How many times as fast as the course's paces this processor trains."""
    return float((1.7 if has_bfloat16(device) else 0.55) * torch.get_num_threads() ** 0.75)
