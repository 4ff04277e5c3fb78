"""Read every sentence with a model that did not train on it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import Event, Sentence
from extraction.prediction.candidates import Findings
from extraction.prediction.decoding import Decoder, Prediction
from extraction.prediction.model import Model
from extraction.progress import Progress, silently
from extraction.quality.suspects import FAINT
from extraction.schema import Schema
from extraction.training.recipe import Recipe
from extraction.training.train import train

FOLDS = 3


class EveryReading(Decoder):
    """Also keeps the spans that lost to a rival, since a label may be one of them."""

    def __call__(self, found: Findings) -> Prediction:
        for trigger in found.triggers:
            for candidate in (trigger, *trigger.arguments):
                candidate.beaten = False
        return super().__call__(found)


def fold_numbers(sentences: Sequence[Sentence], folds: int, seed: int) -> list[int]:
    """Identical text shares a fold, or a model would have trained on what it is asked about."""
    texts = sorted({sentence.text for sentence in sentences})
    if len(texts) < 3 * folds:
        raise InputError(f"Looking for wrong labels needs {3 * folds} different sentences or more.")
    random.Random(seed).shuffle(texts)
    numbers = {text: place % folds for place, text in enumerate(texts)}
    return [numbers[sentence.text] for sentence in sentences]


def unseen_readings(
    schema: Schema,
    sentences: Sequence[Sentence],
    recipe: Recipe,
    *,
    folds: int = FOLDS,
    progress: Progress = silently,
) -> Iterator[tuple[int, tuple[Event, ...]]]:
    """Each sentence's index, with every event that its model does not rule out."""
    numbers = fold_numbers(sentences, folds, recipe.seed)
    recipe = replace(recipe, start_from=None)  # an earlier model has seen them all
    for fold in range(folds):

        def report(share: float, phrase: str, fold: int = fold) -> None:
            progress((fold + 0.95 * share) / folds, f"Model {fold + 1} of {folds}: {phrase}")

        rest = [s for s, number in zip(sentences, numbers, strict=True) if number != fold]
        held = [index for index, number in enumerate(numbers) if number == fold]
        with TemporaryDirectory() as scratch:
            train(schema, rest, [], Path(scratch, "model"), recipe, progress=report)
            model = Model.load(Path(scratch, "model"))
        stages = (model.decoder.triggers, model.decoder.arguments)
        model.decoder = EveryReading(*(replace(stage, threshold=FAINT) for stage in stages))
        predictions = model.predict(sentences[index].text for index in held)
        for index, prediction in zip(held, predictions, strict=True):
            report(1, "Reading the sentences that it has not seen")
            yield index, prediction.events
