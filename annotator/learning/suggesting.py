"""Have a model read one chunk: store its suggestions, rank them, and bring in what was missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotator.corpus.models import Lane, Origin, Sentence, Split, Stage
from annotator.corpus.placing import project_screen
from annotator.labelling.models import Assignment, Suggestion
from annotator.learning import files
from annotator.learning.held_out import held_out_texts
from annotator.learning.material import learnt_from
from annotator.learning.models import Contender, Learner, ModelVersion
from annotator.learning.ranks import WAITING, rank_of, set_ranks
from annotator.learning.shortlist import contender, least_worth
from annotator.projects.models import Project
from extraction.events import events_to_stored
from extraction.prediction.model import Model
from extraction.selection.features import Coverage, features_of
from extraction.selection.ordering import prioritise

AT_ONCE = 50  # sentences in a transaction, which annotators may have to wait for
SURE_ENOUGH = 0.6  # the confidence from which an event brings an unmatched sentence in


@dataclass
class Reading:
    sentence: Sentence
    suggestion: Suggestion
    sure: bool
    rank: float | None = None
    contender: Contender | None = None


class Suggester:
    """It speaks the names of the model's own schema. Whoever reads its suggestions translates."""

    def __init__(self, project: Project, stored: ModelVersion, local: Path) -> None:
        self.project, self.stored = project, stored
        folder = files.fetch(stored.folder, local / str(stored.version))
        self.model = Model.load(folder / "model")
        self.coverage = Coverage(self.model.schema, learnt_from(folder / "labels"))
        self.screen = project_screen(project)

    def suggest(self, ids: Sequence[int], learner: Learner) -> int:
        """Returns how many sentences were read."""
        readings = self._read(list(Sentence.objects.filter(pk__in=ids).order_by("pk")), learner)
        for start in range(0, len(readings), AT_ONCE):
            self._write(readings[start : start + AT_ONCE], learner)
        return len(readings)

    def _read(self, sentences: list[Sentence], learner: Learner) -> list[Reading]:
        useless = held_out_texts(self.project, (sentence.text for sentence in sentences))
        readings, ranked, prospects = [], [], []
        predictions = self.model.predict((each.text for each in sentences), near_misses=True)
        for sentence, prediction in zip(sentences, predictions, strict=True):
            text = sentence.text
            suggestion = Suggestion(
                sentence_id=sentence.pk,
                events=events_to_stored(prediction.events),
                near_misses=events_to_stored(prediction.near_misses) or None,
                schema_version=self.stored.schema_version,
                model_version=self.stored.version,
            )
            sure = any((event.confidence or 0) >= SURE_ENOUGH for event in prediction.events)
            readings.append(reading := Reading(sentence, suggestion, sure and text not in useless))
            chosen = sentence.stage in WAITING and sentence.lane == Lane.CHOSEN
            if chosen and text in useless:
                reading.rank = rank_of(0)
                suggestion.reason = "its text is in a dev or test film, so no model learns from it"
            elif chosen or _is_missed(reading, learner):
                ranked.append(reading)
                matches = self.screen.matches(text)
                prospects.append(features_of(text, prediction, matches, self.model.schema))
        version = self.stored.version
        least = least_worth(self.project, version)
        for position, worth, reason in prioritise(prospects, self.coverage):
            reading = ranked[position]
            reading.rank, reading.suggestion.reason = rank_of(worth), reason
            if worth > least:
                own = prospects[position]
                reading.contender = contender(
                    self.project, version, reading.sentence.pk, worth, own
                )
        return readings

    @transaction.atomic
    def _write(self, readings: Sequence[Reading], learner: Learner) -> None:
        if not Learner.objects.filter(pk=learner.pk, live=self.stored).exists():
            return
        rows = Sentence.objects.filter(pk__in=[reading.sentence.pk for reading in readings])
        locked = rows.select_for_update(no_key=True).order_by("pk")
        now = dict(locked.values_list("pk", "digest"))
        readings = [r for r in readings if now.get(r.sentence.pk) == r.sentence.digest]
        imported: set[int] = set()
        if not learner.replace_imported:
            kept = Suggestion.objects.filter(pk__in=now, model_version=None)
            imported = set(kept.values_list("pk", flat=True))
        own = [reading for reading in readings if reading.sentence.pk not in imported]
        Suggestion.objects.bulk_create(
            [reading.suggestion for reading in own],
            update_conflicts=True,
            unique_fields=["sentence"],
            update_fields=["events", "near_misses", "schema_version", "model_version", "reason"],
        )
        self._move(own, learner)
        set_ranks((r.sentence.pk, r.rank) for r in readings if r.rank is not None)
        Contender.objects.bulk_create(
            [reading.contender for reading in readings if reading.contender],
            update_conflicts=True,
            unique_fields=["sentence"],
            update_fields=["model_version", "worth", "facts", "vector"],
        )

    def _move(self, readings: Sequence[Reading], learner: Learner) -> None:
        """Bring in what the model is sure of, and take back what only an earlier one believed."""
        if missed := [r.sentence.pk for r in readings if _is_missed(r, learner)]:
            Sentence.objects.filter(pk__in=missed, stage=Stage.UNMATCHED, split=Split.TRAIN).update(
                stage=Stage.FILTER if self.project.filter_hits else Stage.ANNOTATE,
                origin=Origin.MODEL,
                lane=Lane.CHOSEN,
            )
        doubted = [r.sentence for r in readings if r.sentence.origin == Origin.MODEL and not r.sure]
        if ids := [sentence.pk for sentence in doubted if not sentence.matches]:
            untouched = ~Exists(Assignment.objects.filter(sentence=OuterRef("pk")))
            Sentence.objects.filter(untouched, pk__in=ids, stage__in=WAITING, round=1).update(
                stage=Stage.UNMATCHED, origin=Origin.NONE
            )


def _is_missed(reading: Reading, learner: Learner) -> bool:
    sentence = reading.sentence
    unmatched = (sentence.stage, sentence.split) == (Stage.UNMATCHED, Split.TRAIN)
    return learner.bring_in and reading.sure and unmatched
