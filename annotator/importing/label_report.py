"""What an import will do, or did: the same figures serve the preview and the result."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from annotator.importing.label_matching import Effect, Step
from extraction.events import SPLITS, Json
from extraction.formats.reading import READERS
from extraction.formats.report import Report

SAMPLES = 3
_EFFECTS = {
    Effect.ACCEPTED: "accepted",
    Effect.SUGGESTED: "given a suggestion",
    Effect.UNLABELLED: "waiting for annotation, with no label in the file",
    Effect.REPLACED: "replacing an earlier import's label",
    Effect.UNCHANGED: "already in the project as they are",
    Effect.REFUSED: "left as they were",
}


@dataclass
class Outcome:
    report: Report = field(default_factory=Report)
    overlaps: Report = field(default_factory=Report)
    formats: Counter[str] = field(default_factory=Counter)
    effects: Counter[Effect] = field(default_factory=Counter)
    splits: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    samples: list[Json] = field(default_factory=list)
    new_films: dict[str, str] = field(default_factory=dict)  # document -> split

    def to_json(self) -> Json:
        return {
            "formats": [READERS[name] for name in self.formats],
            "sentences": self.effects.total(),
            **{effect.value: self.effects[effect] for effect in Effect},
            "splits": {split: self.splits[split] for split in SPLITS},
            "new_films": len(self.new_films),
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


class Survey:
    """Watches the rows go by. A film's split, and so the overlaps, are known only at the end."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.documents: dict[str, None] = {}  # the films of the new sentences, in order
        self.named: dict[str, str] = {}  # the first split that the files give each film
        self._new: list[tuple[int, str, str | None, Effect, frozenset[str], str]] = []

    def add(self, step: Step) -> None:
        outcome, row = self.outcome, step.row
        outcome.formats[row.format] += 1
        outcome.effects[step.effect] += 1
        outcome.types.update(event.type for event in row.sentence.events)
        # Showing suggestions here would cost the admin their blindness.
        if step.effect is Effect.ACCEPTED and row.sentence.events:
            if len(outcome.samples) < SAMPLES:
                outcome.samples.append(row.sentence.to_json())
        elif step.effect is Effect.REFUSED:
            outcome.report.lose("row not used: people have worked on its sentence", row.where)
        if step.target is None:
            document = row.sentence.document
            self.documents[document] = None
            if row.split:
                self.named.setdefault(document, row.split)
            elsewhere = frozenset(twin.split for twin in step.twins) if step.twins else _NOWHERE
            self._new.append((step.digest, document, row.split, step.effect, elsewhere, row.where))
        elif step.effect is Effect.SUGGESTED:
            self._note_unseen([t.split for t in step.twins if t.pk == step.target], row.where)

    def finish(self, film_splits: Mapping[str, str]) -> None:
        overlaps, seen, crossing = self.outcome.overlaps, dict[int, set[str]](), set[str]()
        for digest, document, named, effect, elsewhere, where in self._new:
            split = row_split(effect, named, film_splits[document])
            self.outcome.splits[split] += 1
            if effect is Effect.SUGGESTED:
                self._note_unseen([split], where)
            if named not in (None, split):
                self.outcome.report.lose("row to be labelled put in its film's split", where)
            if split != film_splits[document] and document not in crossing:
                crossing.add(document)
                overlaps.lose("film in more than one split", document)
            others = seen.setdefault(digest, set(elsewhere))
            for other in sorted(others - {split}):
                overlaps.lose(f"{split} sentence whose text is also in {other}", where)
            if split in others:
                overlaps.lose(f"{split} sentence whose text is in {split} already", where)
            others.add(split)

    def _note_unseen(self, splits: Sequence[str], where: str) -> None:
        if "train" not in splits:
            self.outcome.report.lose("suggestion that is not shown, being in dev or test", where)


_NOWHERE = frozenset[str]()


def row_split(effect: Effect, named: str | None, film_split: str) -> str:
    """A labelled dataset keeps its own splits. What is still to be labelled follows its film."""
    return named if named and effect is Effect.ACCEPTED else film_split
