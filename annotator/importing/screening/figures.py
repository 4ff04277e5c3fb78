"""How well the templates do, judged by the filter's verdicts and the accepted labels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TypedDict

from django.db.models import Case, Count, Q, QuerySet, When

from annotator.core.rows import chunks as batches
from annotator.core.rows import streamed
from annotator.corpus.initial_stage import screening_outcome
from annotator.corpus.models import SETTLED, Lane, Origin, Sentence, Stage, Visibility
from annotator.importing.screening.scanning import CHUNK, Matcher, Matches, Row, chunks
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

    def add(self, stage: str, kept: bool, types: Collection[str], count: int = 1) -> None:
        settled = stage in SETTLED
        self.kept += count * kept
        self.discarded += count * (stage in _DISCARDED and not kept)
        self.passed += count * (kept or settled)
        self.accepted += count * settled
        for name in (*types, None) if settled and types else ():
            self.types[name] += count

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
        ids = rows[0].id, rows[-1].id
        kept, types = set(_kept().filter(sentence__id__range=ids)), _types_between(*ids)
        live, direct, alike = Visibility.LIVE.value, Origin.DIRECT.value, []
        for row, matches in zip(rows, found, strict=True):
            if row.visibility != live:
                continue
            templates = frozenset(map(_template_id, matches or ()))
            alike.append((templates, row.origin != direct))
            if row.stage in _JUDGED or row.id in kept:
                groups = [self.by_template[pk] for pk in templates]
                groups += self._strata(row.origin, row.lane, None if matches else row.digest)
                for outcomes in groups:
                    outcomes.add(row.stage, row.id in kept, types[row.id])
        for (templates, screened), count in Counter(alike).items():
            self.sentences[bool(templates)] += count
            self.screened[bool(templates)] += count * screened
            for pk in templates:
                self.hits[pk] += count
                self.alone[pk] += count * (len(templates) == 1)

    def add_stored(self, screened: QuerySet[Sentence]) -> None:
        """Take sentences by their stored matches, for the totals alone, without reading most."""
        size = screened.aggregate(all=Count("*"), matched=Count("matches"))
        for counter in self.sentences, self.screened:
            counter.update({True: size["matched"], False: size["all"] - size["matched"]})
        kept = Q(pk__in=_kept().filter(project=self.project))
        by_stage = Sentence.objects.live(self.project).filter(stage__in=_JUDGED).values("pk")
        judged = screened.filter(Q(pk__in=by_stage) | kept).annotate(
            kept=kept, drawn_by=Case(When(matches__isnull=True, then="digest"))
        )
        columns = judged.order_by("pk").values_list(
            "pk", "stage", "kept", "origin", "lane", "drawn_by"
        )
        for rows in batches(streamed(columns), CHUNK):
            types = _types_between(rows[0][0], rows[-1][0])
            alike = Counter((frozenset(types.get(row[0], ())), *row[1:]) for row in rows)
            for (names, stage, is_kept, origin, lane, digest), count in alike.items():
                for outcomes in self._strata(origin, lane, digest):
                    outcomes.add(stage, is_kept, names, count)

    def _strata(self, origin: str, lane: int, digest: int | None) -> list[Outcomes]:
        """`digest` is None for a sentence that a template matches."""
        if origin == Origin.DIRECT:  # chosen elsewhere, by rules that we do not know
            return []
        if digest is None:
            return [self.all_hits] if lane == Lane.CHOSEN else [self.all_hits, self.random_hits]
        # The draw decides, so the sample stays fair whatever matched this sentence before.
        drawn = screening_outcome(self.project, digest, matched=False)[1]
        return [self.sample] if Origin.SAMPLE in (drawn, origin) else []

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
        # The stored matches hold, except where a sentence came in without being screened.
        counts.add_stored(sentences.exclude(origin=Origin.DIRECT))
        sentences = sentences.filter(origin=Origin.DIRECT)
    for rows in chunks(sentences):
        counts.add(rows, matcher.matches_in(rows))
    return counts.totals()


def _kept() -> QuerySet[Assignment, int]:
    verdicts = Assignment.objects.filter(queue=Queue.FILTER, state=State.SUBMITTED)
    return verdicts.filter(answer__verdict="keep").values_list("sentence", flat=True)


def _types_between(first: int, last: int) -> dict[int, set[str]]:
    """The types in the accepted label of each sentence in a range of ids."""
    types = defaultdict(set)
    triggers = LabelIndex.objects.filter(sentence__id__range=(first, last), role="")
    for sentence, name in triggers.values_list("sentence", "type"):
        types[sentence].add(name)
    return types
