"""What an imported row means for a project that may already hold its sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Any

from annotator.corpus.models import Sentence, Stage, Visibility
from annotator.corpus.placing import text_digest
from annotator.labelling.accepted import public_id
from annotator.labelling.models import Source
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import same_events
from extraction.formats.reading import Row

CHUNK = 100  # rows in one write transaction, which annotators may have to wait for
UNTOUCHED = (Stage.UNMATCHED, Stage.FILTER, Stage.ANNOTATE)


class Effect(StrEnum):
    ACCEPTED = "accepted"
    SUGGESTED = "suggested"
    UNLABELLED = "unlabelled"
    REPLACED = "replaced"  # an earlier import's label
    UNCHANGED = "unchanged"
    REFUSED = "refused"  # people have labelled the sentence, or are at it


@dataclass(frozen=True, slots=True)
class Step:
    row: Row
    digest: int
    effect: Effect
    target: int | None  # the sentence that the row is about; None makes a new one
    twins: Sequence[Any]  # the project's sentences with the same text


def steps(project: Project, rows: Iterable[Row], *, accept: bool) -> Iterator[list[Step]]:
    rows, translator = iter(rows), Translator(project)
    while chunk := list(islice(rows, CHUNK)):
        digests = [text_digest(row.sentence.text) for row in chunk]
        known = _twins(project, digests)
        made = []
        for row, digest in zip(chunk, digests, strict=True):
            twins = known.get(digest, [])
            own = next((twin for twin in twins if _is_row(twin, row)), None)
            if accept and row.settled:
                target, effect = own, _accept(row, own, translator)
            else:
                target = own if own and own.stage != Stage.DUPLICATE else _original(twins)
                effect = _suggest(row, target, translator)
            made.append(Step(row, digest, effect, target and target.pk, twins))
        yield made


def _twins(project: Project, digests: list[int]) -> dict[int, list[Any]]:
    """Asked by digest alone, so that the database can only choose that index."""
    rows = Sentence.objects.filter(digest__in=digests).order_by("pk")
    found: dict[int, list[Any]] = {}
    for twin in rows.values_list(
        *("pk", "project_id", "visibility", "digest", "key", "film__document", "split", "stage"),
        *("taken", "label__source", "label__events", "label__schema_version"),
        *("suggestion__events", "suggestion__schema_version"),
        named=True,
    ):
        if twin.project_id == project.pk and twin.visibility == Visibility.LIVE:
            found.setdefault(twin.digest, []).append(twin)
    return found


def _is_row(twin: Any, row: Row) -> bool:
    document = twin.film__document
    named = document == row.sentence.document
    named = named and public_id(twin.key, document, twin.pk) == row.sentence.id
    return named and (twin.label__source is None or row.split in (None, twin.split))


def _original(twins: Sequence[Any]) -> Any:
    return next((twin for twin in twins if twin.stage != Stage.DUPLICATE), None)


def _accept(row: Row, own: Any, translator: Translator) -> Effect:
    if own is None:
        return Effect.ACCEPTED
    idle = not own.taken and own.stage not in (Stage.ADJUDICATE, Stage.AUDIT)
    if own.label__source is None:
        return Effect.ACCEPTED if idle else Effect.REFUSED
    standing = translator.events(own.label__events, own.label__schema_version)
    if same_events(standing, row.sentence.events):
        return Effect.UNCHANGED
    return Effect.REPLACED if idle and own.label__source == Source.IMPORTED else Effect.REFUSED


def _suggest(row: Row, target: Any, translator: Translator) -> Effect:
    if not row.settled and not row.sentence.events:
        return Effect.UNCHANGED if target else Effect.UNLABELLED
    if target and target.stage not in UNTOUCHED:
        return Effect.REFUSED
    if target and target.suggestion__events is not None:
        standing = translator.events(target.suggestion__events, target.suggestion__schema_version)
        if same_events(standing, row.sentence.events):
            return Effect.UNCHANGED
    return Effect.SUGGESTED
