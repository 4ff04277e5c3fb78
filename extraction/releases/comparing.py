"""What changed from one release to another."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from extraction.events import SPLITS, Event, Json, events_from_json, same_events
from extraction.releases.rows import stored_rows, text_hash
from extraction.schema import Schema
from extraction.scoring import MEASURES, Counts, score, scores_to_json

EXAMPLES = 50
CHANGES = ("added", "removed", "relabelled", "moved", "unchanged")

Events = tuple[Event, ...]
Rename = Callable[[Events], Events]


def compare(
    before: Path, after: Path, rename_before: Rename = tuple, rename_after: Rename = tuple
) -> Json:
    """Pair rows by film, id and text. With the renames, a new name alone is no new label."""
    earlier: dict[tuple[str, ...], list[tuple[str, Events]]] = {}
    types, counts = (Counter[str](), Counter[str]()), Counter(dict.fromkeys(CHANGES, 0))
    for key, split, events, _ in _rows(before, rename_before, types[0]):
        earlier.setdefault(key, []).append((split, events))
    totals, examples = dict.fromkeys(MEASURES, Counts()), list[Json]()
    for key, split, events, row in _rows(after, rename_after, types[1]):
        if not (twins := earlier.get(key)):
            counts["added"] += 1
            continue
        old_split, old = twins.pop(next((n for n, t in enumerate(twins) if t[0] == split), 0))
        same = same_events(old, events)
        counts.update(relabelled=not same, moved=old_split != split)
        counts["unchanged"] += same and old_split == split
        totals = {name: totals[name] + one for name, one in score([(old, events)]).items()}
        if not same and len(examples) < EXAMPLES:
            text = row.get("text", "")
            sides = {"before": old, "after": events}
            listed = {side: [event.to_json(text) for event in own] for side, own in sides.items()}
            examples.append({"id": row["id"], "document": row["document"], "text": text, **listed})
    counts["removed"] = sum(map(len, earlier.values()))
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


def _rows(
    folder: Path, rename: Rename, types: Counter[str]
) -> Iterator[tuple[tuple[str, ...], str, Events, Json]]:
    for split in SPLITS:
        for row in stored_rows(folder / f"{split}.jsonl"):
            events = rename(events_from_json(row["events"]))
            types.update(event.type for event in events)
            digest = text_hash(row["text"]) if "text" in row else row["sha256"]
            yield (row["document"], row["id"], digest), split, events, row


def _schema_changes(before: Schema, after: Schema) -> dict[str, list[str]]:
    def names(schema: Schema) -> list[str]:
        types = schema.event_types
        return [
            *(f"type {name}" for name in types),
            *(f"role {role} ({concept})" for role, concept in schema.roles.items()),
            *(f"{role} in {name}" for name in types if name in shared for role in types[name]),
        ]

    shared = before.event_types.keys() & after.event_types.keys()
    old, new = dict.fromkeys(names(before)), dict.fromkeys(names(after))
    return {"added": [n for n in new if n not in old], "removed": [n for n in old if n not in new]}
