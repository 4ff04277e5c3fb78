"""Replay a labelled dataset as if it were being labelled, in the model's order and at random."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.formats.native import Dataset
from extraction.prediction.model import Model
from extraction.prediction.predictor import Prediction, Predictor
from extraction.scoring import score, scores_to_json
from extraction.screening.screen import Screen, movie_templates
from extraction.selection.breakdown import macro_f1
from extraction.selection.effort import editor_actions
from extraction.selection.features import Coverage, features_of
from extraction.selection.ordering import order
from extraction.selection.shares import TRAINING_CONTROL_SHARE
from extraction.selection.spreading import spread
from extraction.training.examples import hold_out
from extraction.training.recipe import Recipe
from extraction.training.train import train

DEFAULT_SIZES = (250, 500, 1000, 2000)


class Simulation:
    """Simulated labelling. Dev chooses each model's epoch, and `scored_on` gives the curves."""

    def __init__(self, data: Dataset, recipe: Recipe, scored_on: str | None = None) -> None:
        self.schema, self.recipe = data.schema, recipe
        pool, self.dev = (data.train, data.dev) if data.dev else hold_out(data.train)
        self.scored_on = scored_on or ("test" if data.test else "dev")
        self.scored = data.test if self.scored_on == "test" else self.dev
        if not self.scored:
            raise InputError(f"The dataset has no {self.scored_on} sentences to score on.")
        held_out = {sentence.text for sentence in (*self.dev, *data.test)}
        self.pool = [sentence for sentence in pool if sentence.text not in held_out]
        random.Random(recipe.seed).shuffle(self.pool)
        self.screen = Screen([t for t in movie_templates() if t.type in self.schema.event_types])

    def default_sizes(self) -> list[int]:
        total = len(self.pool)
        fitting = [size for size in DEFAULT_SIZES if size <= total]
        return fitting if len(fitting) > 1 else sorted({max(total // n, 1) for n in (4, 2, 1)})

    def curve(self, name: str, sizes: Sequence[int], say: Callable[[str], None]) -> Iterator[Json]:
        """Yield the "active" or "random" curve. People correct suggestions in both."""
        if max(sizes) > len(self.pool):
            raise InputError(
                f"The dataset has {len(self.pool):,} sentences to train on, not {max(sizes):,}."
            )
        labelled: list[Sentence] = []
        waiting, model = self.pool, None
        actions = unaided = 0
        for size in sorted(set(sizes)):
            say(f"Labelling up to {size:,} sentences in {name} order, and training")
            count = size - len(labelled)
            drawn = count if name == "random" else round(TRAINING_CONTROL_SHARE * count)
            picked = list(range(drawn))
            if drawn < count:
                ranked = self._ranked(waiting[drawn:], labelled, model)
                picked += (drawn + position for position in islice(ranked, count - drawn))
            batch, taken = [waiting[position] for position in picked], set(picked)
            waiting = [each for position, each in enumerate(waiting) if position not in taken]
            labelled += batch
            actions += self._actions(batch, _suggestions(batch, model) if model else None)
            unaided += self._actions(batch, None)
            with TemporaryDirectory() as folder:
                train(self.schema, labelled, self.dev, Path(folder), self.recipe)
                model = Model.load(folder)
            point = {"order": name, "sentences": size, "actions": actions}
            yield {**point, "actions_unaided": unaided, **self._evaluate(model)}

    def _ranked(
        self, waiting: list[Sentence], labelled: list[Sentence], model: Predictor | None
    ) -> Iterator[int]:
        matches = [self.screen.matches(sentence.text) for sentence in waiting]
        if model is None:
            types = ({match.type for match in own} for own in matches)
            return spread(list(zip((s.document for s in waiting), types, strict=True)))
        predictions = model.predict(sentence.text for sentence in waiting)
        features = [
            features_of(sentence.text, prediction, own, self.schema)
            for sentence, prediction, own in zip(waiting, predictions, matches, strict=True)
        ]
        return (choice.position for choice in order(features, Coverage(self.schema, labelled)))

    def _evaluate(self, model: Predictor) -> Json:
        scored, predictions = self.scored, _suggestions(self.scored, model)
        pairs = [(s.events, p.events) for s, p in zip(scored, predictions, strict=True)]
        actions = {
            "with_suggestions": self._actions(scored, predictions),
            "without_near_misses": sum(editor_actions(*pair, self.schema) for pair in pairs),
            "from_nothing": self._actions(scored, None),
        }
        return {
            "scored_on": self.scored_on,
            "scores": scores_to_json(score(pairs)),
            "macro_f1": {name: macro_f1(pairs, name) for name in ("trigger_cls", "argument_cls")},
            "actions_per_sentence": {name: total / len(scored) for name, total in actions.items()},
        }

    def _actions(self, sentences: list[Sentence], shown: list[Prediction] | None) -> int:
        if shown is None:
            return sum(editor_actions(sentence.events, (), self.schema) for sentence in sentences)
        return sum(
            editor_actions(sentence.events, own.events, self.schema, own.near_misses)
            for sentence, own in zip(sentences, shown, strict=True)
        )


def _suggestions(sentences: list[Sentence], model: Predictor) -> list[Prediction]:
    return list(model.predict((sentence.text for sentence in sentences), near_misses=True))
