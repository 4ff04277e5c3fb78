"""Count what an import of labels will do or has done, for its preview and its result."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict, cast

from annotator.corpus.models import Split
from annotator.importing.label_matching import Effect, RowPlan
from annotator.labelling.linking.files import importable
from annotator.labelling.linking.layer import names_in
from extraction.events import SPLITS, EventJson, Json
from extraction.formats.reading import READERS
from extraction.formats.report import LossJson, Report

SAMPLES = 3
_EFFECTS = {
    Effect.ACCEPTED: "accepted",
    Effect.SUGGESTED: "given a suggestion",
    Effect.UNLABELLED: "waiting for annotation, with no label in the file",
    Effect.REPLACED: "replacing an earlier import's label",
    Effect.UNCHANGED: "already in the project as they are",
    Effect.REFUSED: "left as they were",
}


class EffectCounts(TypedDict):
    accepted: int
    suggested: int
    unlabelled: int
    replaced: int
    unchanged: int
    refused: int


class LabelImportJson(EffectCounts):
    formats: list[str]
    sentences: int
    splits: dict[str, int]  # of the new sentences
    new_films: int
    events: dict[str, int]
    problems: list[str]
    problem_count: int
    losses: list[LossJson]
    overlaps: list[LossJson]


class SampleRowJson(TypedDict):
    text: str
    events: list[EventJson]


class LabelPreviewJson(LabelImportJson):
    samples: list[SampleRowJson]


@dataclass
class LabelOutcome:
    report: Report = field(default_factory=Report)
    overlaps: Report = field(default_factory=Report)
    formats: Counter[str] = field(default_factory=Counter)
    effects: Counter[Effect] = field(default_factory=Counter)
    splits: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    samples: list[Json] = field(default_factory=list)
    new_films: int = 0

    def to_json(self) -> LabelImportJson:
        return {
            "formats": [READERS[name] for name in self.formats],
            "sentences": self.effects.total(),
            **cast(EffectCounts, {effect.value: self.effects[effect] for effect in Effect}),
            "splits": {split: self.splits[split] for split in SPLITS},
            "new_films": self.new_films,
            "events": dict(self.types.most_common()),
            "problems": self.report.problems,
            "problem_count": self.report.problem_count,
            "losses": self.report.losses_to_json(),
            "overlaps": self.overlaps.losses_to_json(),
        }

    def notes(self) -> list[str]:
        effects = ", ".join(f"{n:,} {_EFFECTS[effect]}" for effect, n in self.effects.items())
        overlaps = (f"Overlap: {note}" for note in self.overlaps.notes())
        return [f"{self.effects.total():,} sentences: {effects}.", *self.report.notes(), *overlaps]


class OutcomeBuilder:
    """Counts rows as they pass. Films' splits, and so the overlaps, are known only at the end."""

    def __init__(self, report: Report) -> None:
        self.outcome = LabelOutcome(report)
        # For each film that gets new sentences, the splits that its rows name, in order.
        self.named: dict[str, dict[str, None]] = {}
        self.accepted: dict[str, set[str]] = defaultdict(set)  # the splits of each film's labels
        self._new: list[tuple[int, str, str | None, str, Effect, frozenset[str], str]] = []

    def add(self, plan: RowPlan) -> None:
        outcome, row, document = self.outcome, plan.row, plan.row.sentence.document
        outcome.formats[row.format] += 1
        outcome.effects[plan.effect] += 1
        if plan.effect is Effect.REFUSED:
            outcome.report.lose("row not used: people have worked on its sentence", row.where)
            return
        outcome.types.update(event.type for event in row.sentence.events)
        linked = [event for event in row.sentence.events if names_in([event])]
        if len(linked) > (len(importable(linked)) if plan.as_label else 0):
            outcome.report.lose("row's links left out, since they are proposals", row.where)
        # Showing suggestions here would cost the admin their blindness.
        shown = plan.effect is Effect.ACCEPTED and row.sentence.events
        if shown and len(outcome.samples) < SAMPLES:
            outcome.samples.append(row.sentence.to_json())
        if plan.accepts:
            self.accepted[document].add(plan.split)
            if row.split not in (None, plan.split):
                kept = f"row kept in {plan.split}, although its file says {row.split}"
                outcome.report.lose(kept, row.where)
        if plan.target is None:
            self.named.setdefault(document, {})[row.split or ""] = None
            splits = [
                _OWN_SCRIPT if twin.paragraph_id and twin.film__document == document else twin.split
                for twin in plan.twins
            ]
            elsewhere = frozenset(splits) if splits else _NOWHERE
            self._new.append(
                (plan.digest, document, row.split, plan.split, plan.effect, elsewhere, row.where)
            )
        elif plan.effect is Effect.SUGGESTED:
            self._note_unseen(plan.split, row.where)

    def finish(self, film_splits: Mapping[str, str], moves: Mapping[str, str]) -> LabelOutcome:
        """`moves` has the new split of each film that follows its labels out of train."""
        overlaps, seen, crossing = self.outcome.overlaps, dict[int, set[str]](), set[str]()
        for document, split in moves.items():
            overlaps.lose(f"film moved from train to {split}", document)
        for digest, document, named, split, effect, elsewhere, where in self._new:
            film_split = moves.get(document) or film_splits[document]
            split = split or film_split
            self.outcome.splits[split] += 1
            if effect is Effect.SUGGESTED:
                self._note_unseen(split, where)
            if effect is not Effect.ACCEPTED and named not in (None, split):
                self.outcome.report.lose("row to be labelled put in its film's split", where)
            if split != film_split and document not in crossing:
                crossing.add(document)
                overlaps.lose("film in more than one split", document)
            others = seen.setdefault(digest, set(elsewhere) - {_OWN_SCRIPT})
            if _OWN_SCRIPT in elsewhere and split != film_split:
                others.add(film_split)
            for other in sorted(others - {split}):
                overlaps.lose(f"{split} sentence whose text is also in {other}", where)
            if split in others:
                overlaps.lose(f"{split} sentence whose text is in {split} already", where)
            others.add(split)
        return self.outcome

    def _note_unseen(self, split: str, where: str) -> None:
        if split != Split.TRAIN:
            self.outcome.report.lose("suggestion that is not shown, being in dev or test", where)


_NOWHERE = frozenset[str]()
_OWN_SCRIPT = "script"  # the row's own sentence in its film's script, which is no second copy
