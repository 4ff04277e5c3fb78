"""What changed from one release to another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TypedDict

from extraction.events import (
    SPLITS,
    Event,
    EventJson,
    events_from_json,
    events_to_json,
    same_events,
)
from extraction.releases.rows import stored_rows, text_hash
from extraction.schema import Schema
from extraction.scoring import MEASURES, Counts, score, scores_to_json

EXAMPLES = 50
CHANGES = ("added", "removed", "relabelled", "moved", "unchanged")

Rename = Callable[[Event], Event]


class TypeChangeJson(TypedDict):
    type: str
    before: int
    after: int


class SchemaDifferenceJson(TypedDict):
    added: list[str]
    removed: list[str]


class RelabelledJson(TypedDict):
    id: str
    document: str
    text: str  # empty where the later release has no text
    before: list[EventJson]
    after: list[EventJson]


class ChangesJson(TypedDict):
    sentences: dict[str, int]  # by each of CHANGES
    events: list[TypeChangeJson]
    schema: SchemaDifferenceJson
    scores: dict[str, dict[str, float]]
    examples: list[RelabelledJson]


class _Row(NamedTuple):
    document: str
    digest: str
    id: str
    split: str
    events: tuple[Event, ...]
    text: str


def _unchanged(event: Event) -> Event:
    return event


def compare(
    before: Path, after: Path, rename_before: Rename = _unchanged, rename_after: Rename = _unchanged
) -> ChangesJson:
    """Count the differences between two release folders, after renaming each one's events."""
    types, counts = (Counter[str](), Counter[str]()), Counter(dict.fromkeys(CHANGES, 0))
    totals, examples = dict.fromkeys(MEASURES, Counts()), list[RelabelledJson]()
    rows = _rows(before, rename_before, types[0]), _rows(after, rename_after, types[1])
    for old, new in _paired(*rows):
        if old is None or new is None:
            counts["removed" if old else "added"] += 1
            continue
        same = same_events(old.events, new.events)
        counts.update(relabelled=not same, moved=old.split != new.split)
        counts["unchanged"] += same and old.split == new.split
        scores = score([(old.events, new.events)])
        totals = {name: totals[name] + scores[name] for name in MEASURES}
        if not same and len(examples) < EXAMPLES:
            was, now = (events_to_json(row.events, new.text) for row in (old, new))
            examples.append(
                RelabelledJson(
                    id=new.id, document=new.document, text=new.text, before=was, after=now
                )
            )
    return {
        "sentences": dict(counts),
        "events": [
            {"type": name, "before": types[0][name], "after": types[1][name]}
            for name in {**types[1], **types[0]}
        ],
        "schema": _schema_changes(*(Schema.load(side / "schema.json") for side in (before, after))),
        "scores": scores_to_json(totals),
        "examples": examples,
    }


def _paired(
    before: Iterable[_Row], after: Iterable[_Row]
) -> Iterator[tuple[_Row | None, _Row | None]]:
    """Pair rows of the same film and text: by id and split first, then by id, then in order."""
    earlier = defaultdict(list)
    for row in before:
        earlier[row.document, row.digest].append(row._replace(text=""))
    for key in (attrgetter("id", "split"), attrgetter("id"), attrgetter("digest")):
        unpaired = []
        for row in after:
            twins = earlier.get((row.document, row.digest), [])
            place = next((n for n, twin in enumerate(twins) if key(twin) == key(row)), None)
            if place is not None:
                yield twins.pop(place), row
            elif twins:
                unpaired.append(row)
            else:
                yield None, row
        after = unpaired
    yield from ((row, None) for twins in earlier.values() for row in twins)


def _rows(folder: Path, rename: Rename, types: Counter[str]) -> Iterator[_Row]:
    for split in SPLITS:
        for row in stored_rows(folder / f"{split}.jsonl"):
            events = tuple(map(rename, events_from_json(row["events"])))
            types.update(event.type for event in events)
            digest = text_hash(row["text"]) if "text" in row else row["sha256"]
            yield _Row(row["document"], digest, row["id"], split, events, row.get("text", ""))


def _schema_changes(before: Schema, after: Schema) -> SchemaDifferenceJson:
    def names(schema: Schema) -> list[str]:
        types = schema.event_types
        return [
            *(f"type {name}" for name in types),
            *(f"role {role} ({concept})" for role, concept in schema.roles.items()),
            *(f"{role} in {name}" for name in types if name in shared for role in types[name]),
            *(f"value {v} of {name}" for name, values in schema.attributes.items() for v in values),
        ]

    shared = before.event_types.keys() & after.event_types.keys()
    old, new = dict.fromkeys(names(before)), dict.fromkeys(names(after))
    return {"added": [n for n in new if n not in old], "removed": [n for n in old if n not in new]}
