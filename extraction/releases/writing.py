"""Write a release's rows, and the files that are drawn from them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from extraction.events import SPLITS, Json, Sentence, events_from_json
from extraction.formats import parquet
from extraction.formats.native import KEYS, Splits
from extraction.formats.records import json_line, write_lines
from extraction.releases.layout import PARQUET
from extraction.releases.rows import stored_rows, without_text
from extraction.releases.tally import Tally
from extraction.schema import Schema


def write_rows(folder: Path, splits: Splits, schema: Schema, *, text: bool) -> Tally:
    """Each row is asked for once, so that the files and the counts cannot disagree."""
    tally = Tally()
    if text:
        (folder / PARQUET).mkdir()
    for split in SPLITS:
        path, sentences = folder / f"{split}.jsonl", tally.counted(split, splits(split))
        if text:
            rows = _written(path, map(Sentence.to_json, sentences))
            parquet.write_json(folder / PARQUET, split, rows, schema)
        else:
            write_lines(path, map(json_line, map(without_text, sentences)))
    schema.save(folder / "schema.json")
    return tally


def _written(path: Path, rows: Iterable[Json]) -> Iterator[Json]:
    with path.open("w", encoding="utf-8", newline="") as file:
        for row in rows:
            file.write(json_line(row))
            yield row


def stored_splits(folder: Path) -> Splits:
    return lambda split: (
        Sentence(
            row["id"],
            row["document"],
            row["text"],
            events_from_json(row["events"]),
            {key: value for key, value in row.items() if key not in KEYS},
        )
        for row in stored_rows(folder / f"{split}.jsonl")
    )
