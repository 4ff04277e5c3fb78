"""Replay a labelled dataset as if it were being labelled, in the model's order and at random."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.formats.native import Dataset
from extraction.languages import language_of
from extraction.prediction.hints import template_hints
from extraction.prediction.model import Model
from extraction.prediction.predictor import Prediction, Predictor
from extraction.progress import each_phrase
from extraction.scoring import combined_f1, score, scores_to_json
from extraction.screening.screen import Screen, movie_templates
from extraction.selection.breakdown import Pairs, macro_f1
from extraction.selection.effort import editor_actions, team_actions
from extraction.selection.features import Coverage, features_of
from extraction.selection.ordering import order
from extraction.selection.shares import TRAINING_CONTROL_SHARE
from extraction.selection.spreading import spread
from extraction.starter.building import Starter
from extraction.starter.lines import Adaptation, AdaptedPredictor
from extraction.training.examples import hold_out
from extraction.training.learning import Materials, learn
from extraction.training.recipe import Recipe

DEFAULT_SIZES = (250, 500, 1000, 2000)


class Simulation:
    """Simulated labelling. Dev chooses the live model, and `scored_on` gives the curves.

    It begins with `starter` if that suits the dataset. `minutes` is the time for each retrain.
    """

    def __init__(
        self,
        data: Dataset,
        recipe: Recipe,
        scored_on: str | None = None,
        *,
        starter: Starter | None = None,
        minutes: float | None = None,
    ) -> None:
        self.schema, self.recipe, self.minutes = data.schema, recipe, minutes
        language = language_of([sentence.text for sentence in data.train], recipe.language)
        self.starter = starter if Adaptation(self.schema).suits(language) else None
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
        waiting, model = self.pool, self._first_model(say)
        best = combined_f1(score(self._pairs(self.dev, model))) if model else -1.0
        actions = unaided = 0
        for size in sorted(set(sizes)):
            if count := size - len(labelled):
                say(f"Labelling up to {size:,} sentences in {name} order, and training")
                drawn = count if name == "random" else round(TRAINING_CONTROL_SHARE * count)
                picked = list(range(drawn))
                if drawn < count:
                    ranked = self._ranked(waiting[drawn:], labelled, model)
                    picked += (drawn + position for position in islice(ranked, count - drawn))
                batch, taken = [waiting[position] for position in picked], set(picked)
                waiting = [each for position, each in enumerate(waiting) if position not in taken]
                labelled += batch
                actions += self._actions(batch, self._suggestions(batch, model))
                unaided += self._actions(batch, None)
                trained, dev_score = self._retrain(labelled, waiting)
                if dev_score >= best:  # as in a project, a worse model does not go live
                    model, best = trained, dev_score
            yield {
                "order": name,
                "sentences": size,
                "actions": actions,
                "actions_unaided": unaided,
                "team_actions": team_actions(size, actions, unaided),
                **self._evaluate(model),
            }

    def _first_model(self, say: Callable[[str], None]) -> Predictor | None:
        if not self.starter:
            return None
        folder = self.starter.build(each_phrase(lambda _, phrase: say(f"Starter: {phrase}")))
        return AdaptedPredictor(Model.load(folder), Adaptation(self.schema))

    def _retrain(self, labelled: list[Sentence], waiting: list[Sentence]) -> tuple[Model, float]:
        starter = self.starter.foundation(Adaptation(self.schema)) if self.starter else None
        unlabelled = [sentence.text for sentence in waiting]
        materials = Materials(self.schema, labelled, self.dev, starter, unlabelled=unlabelled)
        with TemporaryDirectory() as folder:
            report = learn(materials, Path(folder), self.recipe, minutes=self.minutes)
            return Model.load(folder), report.dev_score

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

    def _evaluate(self, model: Predictor | None) -> Json:
        scored, predictions = self.scored, self._suggestions(self.scored, model)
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

    def _pairs(self, sentences: list[Sentence], model: Predictor) -> Pairs:
        predictions = model.predict(sentence.text for sentence in sentences)
        return [(s.events, p.events) for s, p in zip(sentences, predictions, strict=True)]

    def _suggestions(self, sentences: list[Sentence], model: Predictor | None) -> list[Prediction]:
        """What the editor shows. Without a model, it offers the templates' hints."""
        texts = [sentence.text for sentence in sentences]
        if model:
            return list(model.predict(texts, near_misses=True))
        hints = (template_hints(text, self.screen.matches(text)) for text in texts)
        return [Prediction((), near_misses=own) for own in hints]
