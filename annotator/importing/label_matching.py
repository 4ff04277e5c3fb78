"""Decide what each labelled row will do to a project that may already have its sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from annotator.core.rows import chunks
from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import Sentence, Split, Stage, Visibility
from annotator.corpus.splits import row_split, scripted_films
from annotator.labelling.accepted import ids_of
from annotator.labelling.linking.files import importable
from annotator.labelling.models import Source
from annotator.labelling.stages import WAITING
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import same_events
from extraction.formats.reading import Row

CHUNK = 100  # rows in one write transaction, which annotators may have to wait for


class Effect(StrEnum):
    ACCEPTED = "accepted"
    SUGGESTED = "suggested"
    UNLABELLED = "unlabelled"
    REPLACED = "replaced"  # an earlier import's label
    UNCHANGED = "unchanged"
    REFUSED = "refused"  # people have labelled the sentence, or are at it


@dataclass(slots=True)
class RowPlan:
    row: Row
    digest: int
    effect: Effect
    target: Any  # the one of `twins` that the row is about; None makes a new sentence
    twins: Sequence[Any]  # the project's live sentences with the same text
    split: str  # empty if it follows its film
    as_label: bool = False  # it was not imported as a suggestion

    @property
    def accepts(self) -> bool:
        return self.effect in (Effect.ACCEPTED, Effect.REPLACED)

    @property
    def has_links(self) -> bool:
        """Whether it brings confirmed links, which it may for a label that stays as it is."""
        fits = self.as_label and self.effect is not Effect.REFUSED
        return fits and bool(importable(self.row.sentence.events))


def plan_rows(project: Project, rows: Iterable[Row], *, accept: bool) -> Iterator[list[RowPlan]]:
    translator = Translator(project)
    scripts = dict(scripted_films(project).values_list("document", "split"))
    for chunk in chunks(rows, CHUNK):
        digests = [text_digest(row.sentence.text) for row in chunk]
        known, plans = _twins(project, digests), []
        for row, digest in zip(chunk, digests, strict=True):
            twins = known.get(digest, [])
            target = _same_row(twins, row)
            if accept and row.settled:
                target = target or _worked_on(twins, row)
                effect = _accept(row, target, translator)
                split = row_split(
                    "",
                    stated=None if row.split_is_guessed else row.split,
                    guessed=row.split,
                    existing=target and target.split,
                    in_script=scripts.get(row.sentence.document),
                )
            else:
                if not target or target.stage == Stage.DUPLICATE:
                    target = next((twin for twin in twins if twin.stage != Stage.DUPLICATE), None)
                effect, split = _suggest(row, target, translator), target.split if target else ""
            plans.append(RowPlan(row, digest, effect, target, twins, split, accept and row.settled))
        yield plans


def _twins(project: Project, digests: list[int]) -> dict[int, list[Any]]:
    """Asked by digest alone, so that the database can only choose that index."""
    rows = Sentence.objects.filter(digest__in=digests).order_by("pk")
    found: dict[int, list[Any]] = {}
    for twin in rows.values_list(
        *("pk", "project_id", "visibility", "digest", "key", "film__document", "split", "stage"),
        *("taken", "paragraph_id", "label__source", "label__events", "label__schema_version"),
        *("suggestion__events", "suggestion__schema_version"),
        named=True,
    ):
        if twin.project_id == project.pk and twin.visibility == Visibility.LIVE:
            found.setdefault(twin.digest, []).append(twin)
    return found


def _same_row(twins: Sequence[Any], row: Row) -> Any:
    """The sentence with the row's film and id. A dataset may have one such row in each split."""
    same = [
        twin
        for twin in twins
        if twin.film__document == row.sentence.document
        and row.sentence.id in ids_of(twin.key, twin.film__document, twin.pk)
        and (row.split in (None, twin.split) or twin.split != Split.TRAIN or not twin.label__source)
    ]
    return min(same, key=lambda twin: twin.split != row.split, default=None)


def _worked_on(twins: Sequence[Any], row: Row) -> Any:
    """The same sentence of the same film, if a new row would label it a second time."""
    for twin in twins:
        imported_row = twin.label__source == Source.IMPORTED and twin.paragraph_id is None
        worked_on = (twin.label__source or not _is_idle(twin)) and not imported_row
        if worked_on and twin.film__document == row.sentence.document:
            return twin
    return None


def _is_idle(twin: Any) -> bool:
    return not twin.taken and twin.stage not in (Stage.ADJUDICATE, Stage.AUDIT)


def _accept(row: Row, target: Any, translator: Translator) -> Effect:
    if target is None:
        return Effect.ACCEPTED
    if target.label__source is None:
        return Effect.ACCEPTED if _is_idle(target) else Effect.REFUSED
    standing = translator.events(target.label__events, target.label__schema_version)
    if same_events(standing, row.sentence.events):
        return Effect.UNCHANGED
    imported = target.label__source == Source.IMPORTED
    return Effect.REPLACED if imported and _is_idle(target) else Effect.REFUSED


def _suggest(row: Row, target: Any, translator: Translator) -> Effect:
    if not row.settled and not row.sentence.events:
        return Effect.UNCHANGED if target else Effect.UNLABELLED
    if target and (target.stage not in WAITING or target.label__source):
        return Effect.REFUSED
    if target and target.suggestion__events is not None:
        standing = translator.events(target.suggestion__events, target.suggestion__schema_version)
        if same_events(standing, row.sentence.events):
            return Effect.UNCHANGED
    return Effect.SUGGESTED
