"""Storing accepted labels, each with its rows in `LabelIndex`."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet
from django.utils import timezone

from annotator.core.prepared import Prepared
from annotator.core.rows import draft, insert
from annotator.corpus.models import Sentence
from annotator.labelling.models import Assignment, Label, LabelIndex, PastLabel, Source
from annotator.labelling.sightings import latest_sighting_of_labels
from annotator.projects.models import Project
from extraction.events import Event, events_to_stored, without_confidence

_HISTORY = ("sentence_id", "events", "schema_version", "source", "at")


def store_labels(
    project: Project,
    labels: Sequence[tuple[Sentence, Sequence[Event]]],
    source: Source,
    *,
    assisted: bool = False,
    note: str = "",
    decided_by: Assignment | None = None,
) -> None:
    """Accept events in today's names, in the caller's transaction. Old labels stay in history."""
    ids = [sentence.pk for sentence, _ in labels]
    since = _move_to_history(ids) if ids and _any_between(min(ids), max(ids)) else {}
    now, sighting = timezone.now(), latest_sighting_of_labels(project.pk)
    rows = [
        draft(
            Label,
            sentence_id=sentence.pk,
            project_id=project.pk,
            events=events_to_stored(without_confidence(events)),
            schema_version=project.schema_version,
            source=source,
            assisted=assisted,
            note=note,
            decided_by_id=decided_by and decided_by.pk,
            at=now,
            # Whoever saw the old label is not blind to the new one.
            after_sighting=since.get(sentence.pk, sighting),
        )
        for sentence, events in labels
    ]
    insert(rows)
    insert([m for sentence, events in labels for m in index_rows(project, sentence.pk, events)])


@Prepared
def _any_between(first: int, last: int) -> QuerySet[Label, tuple[int]]:
    return Label.objects.filter(pk__gte=first, pk__lte=last).values_list("pk")[:1]


def _move_to_history(ids: list[int]) -> dict[int, int]:
    """Returns the `after_sighting` of each label that these sentences had."""
    replaced = Label.objects.filter(pk__in=ids)
    past = list(replaced.values(*_HISTORY, "after_sighting"))
    since = {row["sentence_id"]: row.pop("after_sighting") for row in past}
    if PastLabel.objects.bulk_create([PastLabel(**row) for row in past]):
        replaced.delete()
        LabelIndex.objects.filter(sentence__in=ids).delete()
    return since


def index_rows(project: Project, sentence_id: int, events: Sequence[Event]) -> Iterator[LabelIndex]:
    for event in events:
        for role in ("", *(argument.role for argument in event.arguments)):
            yield draft(
                LabelIndex,
                project_id=project.pk,
                sentence_id=sentence_id,
                type=event.type,
                role=role,
            )
