"""Cross-validation: predict each sentence's events with a model that did not train on it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import Event, Sentence
from extraction.prediction.decoding import Decoder
from extraction.prediction.model import Model
from extraction.prediction.predictor import Prediction
from extraction.prediction.spans import TextSpans
from extraction.progress import Progress, silently
from extraction.quality.suspects import MIN_CONFIDENCE
from extraction.schema import Schema
from extraction.training.recipe import Recipe
from extraction.training.train import train

FOLDS = 3


class KeepingDecoder(Decoder):
    """A decoder that also keeps suppressed spans, since the label may be one of them."""

    def __call__(self, found: TextSpans) -> Prediction:
        for trigger in found.triggers:
            for candidate in (trigger, *trigger.arguments):
                candidate.suppressed = False
        return super().__call__(found)


def fold_numbers(sentences: Sequence[Sentence], folds: int, seed: int) -> list[int]:
    """Give each sentence a fold. Identical text shares one, so that no model sees it twice."""
    texts = sorted({sentence.text for sentence in sentences})
    if len(texts) < 3 * folds:
        raise InputError(f"Looking for wrong labels needs {3 * folds} different sentences or more.")
    random.Random(seed).shuffle(texts)
    numbers = {text: place % folds for place, text in enumerate(texts)}
    return [numbers[sentence.text] for sentence in sentences]


def cross_validated_events(
    schema: Schema,
    sentences: Sequence[Sentence],
    recipe: Recipe,
    *,
    folds: int = FOLDS,
    progress: Progress = silently,
) -> Iterator[tuple[int, tuple[Event, ...]]]:
    """Yield each sentence's index, with every event that its model finds at all plausible."""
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
        model.decoder = KeepingDecoder(
            *(replace(stage, threshold=MIN_CONFIDENCE) for stage in stages)
        )
        predictions = model.predict(sentences[index].text for index in held)
        for index, prediction in zip(held, predictions, strict=True):
            report(1, "Reading the sentences that it has not seen")
            yield index, prediction.events
