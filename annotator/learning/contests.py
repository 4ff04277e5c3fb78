"""Score a new model's rivals on the dev labels that it was scored on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotator.labelling.models import SuggestionSource
from annotator.learning import scores, sources
from annotator.learning.active import StoredModel
from annotator.learning.predictors import open_predictor
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.prediction.predictor import Predictor
from extraction.selection.breakdown import Pairs


@dataclass
class Contests:
    project: Project
    local: Path
    report: Callable[[str], None]  # what is being done
    notes: list[str] = field(default_factory=list)

    def against(
        self, rival: StoredModel, seen: set[str], dev: list[Sentence], pairs: Pairs
    ) -> Json | None:
        """Score both models on today's dev labels, except any that the rival learnt from."""
        fair = [n for n, sentence in enumerate(dev) if sentence.text not in seen]
        is_starter = rival.source == SuggestionSource.STARTER
        name = "the starter" if is_starter else f"version {rival.number}"
        try:
            predictor = open_predictor(self.project, rival, self.local)
        except InputError as error:
            self.notes.append(f"{name.capitalize()} could not be scored. {error}")
            return None
        found = self.read(predictor, [dev[n] for n in fair], f"Scoring {name}")
        version, names = rival.schema_version, Translator(self.project)
        sources.store_reading(
            self.project, rival.source, found, schema_version=version, number=rival.number
        )
        theirs = [(pairs[n][0], names.translate(found[dev[n].text], version)) for n in fair]
        return {
            "version": rival.number,
            "sentences": len(fair),
            "own": scores.mean_f1([pairs[n] for n in fair]),
            "theirs": scores.mean_f1(theirs),
        }

    def read(
        self, predictor: Predictor, sentences: Sequence[Sentence], phrase: str
    ) -> sources.Reading:
        texts, found = [sentence.text for sentence in sentences], {}
        for text, prediction in zip(texts, predictor.predict(texts), strict=True):
            self.report(phrase)
            found[text] = prediction.events
        return found
