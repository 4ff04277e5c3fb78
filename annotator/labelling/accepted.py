"""A project's accepted labels as a stream of native sentences."""

from array import array
from collections.abc import Collection, Container, Iterator

from django.db.models import QuerySet
from msgspec.json import decode

from annotator.core.rows import among, chunks, json_text, streamed
from annotator.labelling.models import Label, Queue, Source
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import SPLITS, Event, EventJson, Sentence
from extraction.formats.sources import split_named
from extraction.progress import Progress, silently

CHUNK = 900
LONGEST_STEM = 230  # with a row's number after it, an id stays within 255 characters

# For each source of a label: the queue in which it was given, and by how many people.
DECIDED_BY: dict[str, tuple[Queue, int]] = {
    Source.SINGLE: (Queue.ANNOTATE, 1),
    Source.AGREED: (Queue.ANNOTATE, 2),
    Source.ADJUDICATED: (Queue.ADJUDICATE, 1),
    Source.AUDITED: (Queue.AUDIT, 1),
}


def public_id(key: str, document: str, pk: int) -> str:
    """An imported row keeps its id. Any other gets one that never changes."""
    return key or f"{document[:LONGEST_STEM]}-{pk}"


def ids_of(key: str, document: str, pk: int) -> tuple[str, str]:
    """A sentence's public id, and the one that it is exported with if an earlier one has that."""
    own = public_id(key, document, pk)
    return own, f"{own[:LONGEST_STEM]}~{pk}"


def stored_labels(
    sentence_ids: Collection[int], translator: Translator
) -> dict[int, tuple[Event, ...]]:
    """The accepted labels of these sentences, sealed ones included."""
    rows = Label.objects.values_list("pk", json_text("events"), "schema_version")
    return {
        pk: translator.events(decode(events), version)
        for chunk in chunks(sentence_ids)
        for pk, events, version in rows.filter(pk__in=among(chunk))
    }


class Accepted:
    """Reads the labels that were accepted when it was created, in the current schema's names.

    It holds only their ids, and reads a chunk at a time: a cursor left open on SQLite would
    make this connection's next write fail.
    """

    def __init__(
        self,
        project: Project,
        labels: QuerySet[Label] | None = None,
        *,
        by_film: bool = False,
        progress: Progress = silently,
    ) -> None:
        self.project, self.progress = project, progress
        self.translator = Translator(project)
        labels = Label.objects.live(project) if labels is None else labels
        order = ("sentence__film_id", "pk") if by_film else ("pk",)
        self.ids = {split: array("q") for split in SPLITS}
        for pk, split in streamed(labels.order_by(*order).values_list("pk", "sentence__split")):
            self.ids[split].append(pk)
        self.done = 0
        self.second_ids: Container[int] = ()  # the sentences that go by the second of `ids_of`

    @property
    def total(self) -> int:
        return sum(map(len, self.ids.values()))

    def sentences(self, split: str) -> Iterator[Sentence]:
        for chunk in self.chunks(split):
            yield from chunk.values()

    def chunks(self, split: str) -> Iterator[dict[int, Sentence]]:
        """Sentences by their row in the database."""
        for start in range(0, len(self.ids[split]), CHUNK):
            self.progress(min(self.done / self.total, 1), f"Writing {split}")
            ids = self.ids[split][start : start + CHUNK].tolist()
            self.done += len(ids)
            found = dict(self._load(ids, split))
            yield {pk: found[pk] for pk in ids if pk in found}

    def events(self, stored: list[EventJson], version: int) -> tuple[Event, ...]:
        if version > self.project.schema_version:
            raise InputError("The schema changed while the labels were being read. Try again.")
        return self.translator.events(stored, version)

    def _load(self, ids: list[int], split: str) -> Iterator[tuple[int, Sentence]]:
        own = (f"sentence__{name}" for name in ("key", "film__document", "text", "extra"))
        rows = Label.objects.filter(pk__in=among(ids)).values_list(
            "pk", json_text("events"), "schema_version", *own, "sentence__scene__number"
        )
        for pk, stored, version, key, document, text, extra, scene in rows:
            extra = (extra or {}) if scene is None else {"scene": scene, **(extra or {})}
            if "split" in extra and split_named(extra["split"]) not in (None, split):
                extra["split"] = split  # an import would follow the row's own word
            id = ids_of(key, document, pk)[pk in self.second_ids]
            yield pk, Sentence(id, document, text, self.events(decode(stored), version), extra)
