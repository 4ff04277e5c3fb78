"""How well the templates do, judged by the filter's verdicts and the accepted labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TypedDict

from django.db.models import Count, Q, QuerySet

from annotator.corpus.initial_stage import screening_outcome
from annotator.corpus.models import SETTLED, Lane, Origin, Sentence, Stage, Visibility
from annotator.importing.screening.scanning import Matcher, Matches, Row, chunks
from annotator.jobs.models import JobState
from annotator.labelling.models import Assignment, LabelIndex, Queue, State
from annotator.projects.models import Project
from extraction.screening.recall import Share, Stratum, estimate_recall
from extraction.screening.screen import Template

SCREENING = "screen"  # the kind of job
# A label whose sentence was sent back is left out: the new round must stay blind to it.
_DISCARDED = (Stage.NO_EVENT, Stage.UNUSABLE)
_JUDGED = frozenset((*SETTLED, *_DISCARDED))
_template_id = itemgetter(3)
# With this many labels in random order, those in a model's order are no longer needed.
_ENOUGH_LABELS = 50


class TemplateFigures(TypedDict):
    hits: int
    alone: int
    kept: int
    discarded: int
    accepted: int
    right: int
    precision: float | None


class RecallFigures(TypedDict):
    estimate: float | None
    low: float | None
    high: float | None
    caught: int
    missed: int


class Totals(TypedDict):
    sentences: int
    matched: int
    sample: int
    recall: RecallFigures
    types: dict[str, RecallFigures]


@dataclass
class Outcomes:
    """What became of a group of sentences."""

    kept: int = 0
    discarded: int = 0
    passed: int = 0  # kept by the filter, or labelled without it
    accepted: int = 0
    types: Counter[str | None] = field(default_factory=Counter)  # None: any type

    def add(self, stage: str, kept: bool, types: Collection[str]) -> None:
        settled = stage in SETTLED
        self.kept += kept
        self.discarded += stage in _DISCARDED and not kept
        self.passed += kept or settled
        self.accepted += settled
        if settled and types:
            self.types.update([*types, None])

    def stratum(self, size: int, event_type: str | None) -> Stratum:
        passed = Share(self.passed, self.passed + self.discarded)
        return Stratum(size, passed, Share(self.types[event_type], self.accepted))


class ScreeningCounts:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.sentences: Counter[bool] = Counter()  # by whether a template matches
        self.screened: Counter[bool] = Counter()  # the same, less those imported past screening
        self.hits: Counter[int | None] = Counter()  # by the template's id, as are the next two
        self.alone: Counter[int | None] = Counter()
        self.by_template: dict[int | None, Outcomes] = defaultdict(Outcomes)
        self.all_hits, self.random_hits, self.sample = Outcomes(), Outcomes(), Outcomes()

    def add(self, rows: Sequence[Row], found: Sequence[Matches | None]) -> None:
        """Take rows that are not duplicates."""
        kept, types = _judgements(rows)
        live, direct, alike = Visibility.LIVE.value, Origin.DIRECT.value, []
        for row, matches in zip(rows, found, strict=True):
            if row.visibility != live:
                continue
            templates = frozenset(map(_template_id, matches or ()))
            alike.append((templates, row.origin != direct))
            if row.stage in _JUDGED or row.id in kept:
                groups = [self.by_template[pk] for pk in templates]
                for outcomes in groups + self._strata(row, matched=bool(matches)):
                    outcomes.add(row.stage, row.id in kept, types[row.id])
        for (templates, screened), count in Counter(alike).items():
            self.sentences[bool(templates)] += count
            self.screened[bool(templates)] += count * screened
            for pk in templates:
                self.hits[pk] += count
                self.alone[pk] += count * (len(templates) == 1)

    def _strata(self, row: Row, *, matched: bool) -> list[Outcomes]:
        if row.origin == Origin.DIRECT:  # chosen elsewhere, by rules that we do not know
            return []
        if matched:
            return [self.all_hits] if row.lane == Lane.CHOSEN else [self.all_hits, self.random_hits]
        # The draw decides, so the sample stays fair whatever matched this sentence before.
        drawn = screening_outcome(self.project, row.digest, matched=False)[1]
        return [self.sample] if Origin.SAMPLE in (drawn, row.origin) else []

    def of_template(self, template: Template) -> TemplateFigures:
        outcomes = self.by_template[template.id]
        # A discard counts at once and a keep only when labelled, so the two rates are multiplied.
        stratum = outcomes.stratum(1, template.type)
        return {
            "hits": self.hits[template.id],
            "alone": self.alone[template.id],
            "kept": outcomes.kept,
            "discarded": outcomes.discarded,
            "accepted": outcomes.accepted,
            "right": outcomes.types[template.type],
            "precision": stratum.expected() if stratum.known else None,
        }

    def totals(self) -> Totals:
        return {
            "sentences": self.sentences.total(),
            "matched": self.sentences[True],
            "sample": self.sample.accepted + self.sample.discarded,
            "recall": self._recall(None),
            "types": {name: self._recall(name) for name in self.project.schema.event_types},
        }

    def _recall(self, event_type: str | None) -> RecallFigures:
        hits = self.random_hits if self.random_hits.accepted >= _ENOUGH_LABELS else self.all_hits
        recall = estimate_recall(
            hits.stratum(self.screened[True], event_type),
            self.sample.stratum(self.screened[False], event_type),
        )
        return {
            "estimate": recall.estimate if recall else None,
            "low": recall.low if recall else None,
            "high": recall.high if recall else None,
            "caught": hits.types[event_type],
            "missed": self.sample.types[event_type],
        }


def measure(project: Project) -> Totals:
    """Count afresh, and change nothing."""
    matcher, counts = Matcher(project), ScreeningCounts(project)
    sentences = Sentence.objects.live_by_id(project.pk).exclude(stage=Stage.DUPLICATE)
    last = project.jobs.filter(kind=SCREENING).order_by("pk").last()
    if not matcher.unapplied and (last is None or last.state == JobState.DONE):
        # The stored matches hold, so the database can count the screened ones that nobody judged.
        kept = Q(pk__in=_kept().filter(project=project))
        read = Q(stage__in=_JUDGED) | Q(origin=Origin.DIRECT) | kept
        rest = sentences.exclude(read).aggregate(all=Count("pk"), matched=Count("matches"))
        for counter in counts.sentences, counts.screened:
            counter.update({True: rest["matched"], False: rest["all"] - rest["matched"]})
        sentences = sentences.filter(read)
    for rows in chunks(sentences):
        counts.add(rows, matcher.matches_in(rows))
    return counts.totals()


def _kept() -> QuerySet[Assignment, int]:
    verdicts = Assignment.objects.filter(queue=Queue.FILTER, state=State.SUBMITTED)
    return verdicts.filter(answer__verdict="keep").values_list("sentence", flat=True)


def _judgements(rows: Sequence[Row]) -> tuple[set[int], dict[int, set[str]]]:
    """The sentences that the filter kept, and the types in each accepted label."""
    ids = (rows[0].id, rows[-1].id)
    types = defaultdict(set)
    triggers = LabelIndex.objects.filter(sentence__id__range=ids, role="")
    for sentence, name in triggers.values_list("sentence", "type"):
        types[sentence].add(name)
    return set(_kept().filter(sentence__id__range=ids)), types
