"""Run a predictor over one chunk of sentences, then store its suggestions and their ranks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from django.db import transaction

from annotator.core.rows import chunks
from annotator.corpus.initial_stage import project_screen
from annotator.corpus.models import Lane, Sentence, Split, Stage
from annotator.corpus.splits import held_out_texts
from annotator.labelling.suggestions import NewSuggestion, is_confident, store_suggestions
from annotator.learning.active import StoredModel, active_model
from annotator.learning.models import Candidate, LearningState
from annotator.learning.ranks import WAITING, rank_of, set_ranks
from annotator.learning.shortlist import least_priority, new_candidate
from annotator.learning.state import state_of
from annotator.projects.models import Project
from extraction import events
from extraction.prediction.predictor import Predictor
from extraction.selection.features import Coverage, features_of
from extraction.selection.ordering import prioritise

AT_ONCE = 50  # sentences in a transaction, which annotators may have to wait for
HELD_OUT_REASON = "its text is in a dev or test film, so no model learns from it"


@dataclass
class Result:
    """What is to be stored for one sentence."""

    suggestion: NewSuggestion
    rank: float | None = None
    candidate: Candidate | None = None


class Suggester:
    """Suggests in the names of the model's own schema, which readers translate to today's."""

    def __init__(
        self,
        project: Project,
        model: StoredModel,
        predictor: Predictor,
        learnt: Iterable[events.Sentence],
    ) -> None:
        self.project, self.model, self.predictor = project, model, predictor
        self.coverage = Coverage(predictor.schema, learnt)
        self.screen = project_screen(project)

    def is_active(self) -> bool:
        return active_model(state_of(self.project)) == self.model

    def suggest(self, ids: Sequence[int], state: LearningState) -> int:
        """Return how many sentences were read."""
        results = self._predict(list(Sentence.objects.filter(pk__in=ids).order_by("pk")), state)
        for some in chunks(results, AT_ONCE):
            self._store(some, state)
        return len(results)

    def _predict(self, sentences: list[Sentence], state: LearningState) -> list[Result]:
        held_out = held_out_texts(self.project, (sentence.text for sentence in sentences))
        predictions = self.predictor.predict((each.text for each in sentences), near_misses=True)
        results, ranked, features = [], [], []
        for sentence, prediction in zip(sentences, predictions, strict=True):
            text = sentence.text
            result = Result(NewSuggestion(sentence, prediction.events, prediction.near_misses))
            results.append(result)
            chosen = sentence.stage in WAITING and sentence.lane == Lane.CHOSEN
            unmatched = (sentence.stage, sentence.split) == (Stage.UNMATCHED, Split.TRAIN)
            confident = is_confident(prediction.events, self.model.source)
            joining = unmatched and state.bring_in and confident
            if chosen and text in held_out:
                result.rank = rank_of(0)
                result.suggestion = replace(result.suggestion, reason=HELD_OUT_REASON)
            elif (chosen or joining) and text not in held_out:
                ranked.append(result)
                matches = self.screen.matches(text)
                features.append(features_of(text, prediction, matches, self.predictor.schema))
        least = least_priority(self.project, self.model.key)
        for position, priority, reason in prioritise(features, self.coverage):
            result = ranked[position]
            result.rank = rank_of(priority)
            result.suggestion = replace(result.suggestion, reason=reason)
            if priority > least:
                sentence = result.suggestion.sentence
                own = features[position]
                result.candidate = new_candidate(sentence, self.model.key, priority, own)
        return results

    @transaction.atomic
    def _store(self, results: Sequence[Result], state: LearningState) -> None:
        if not self.is_active():
            return
        store_suggestions(
            self.project,
            [result.suggestion for result in results],
            self.model.source,
            schema_version=self.model.schema_version,
            model_version=self.model.number,
            replace_imported=state.replace_imported,
            bring_in=state.bring_in,
        )
        # The sentences are locked by now. One that keeps a better suggestion is still ranked.
        by_id = {result.suggestion.sentence.pk: result for result in results}
        digests = Sentence.objects.filter(pk__in=by_id).values_list("pk", "digest")
        same = {pk: by_id[pk] for pk, now in digests if now == by_id[pk].suggestion.sentence.digest}
        set_ranks((pk, result.rank) for pk, result in same.items() if result.rank is not None)
        Candidate.objects.bulk_create(
            [result.candidate for result in same.values() if result.candidate],
            update_conflicts=True,
            unique_fields=["sentence"],
            update_fields=["model_version", "priority", "features", "vector"],
        )
