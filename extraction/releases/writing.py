"""Write a release's rows, and the files that are drawn from them."""

from pathlib import Path

from extraction.events import SPLITS, Sentence, events_from_json
from extraction.formats import parquet
from extraction.formats.native import KEYS, Splits, to_line
from extraction.formats.records import json_line, write_lines
from extraction.formats.report import Report
from extraction.releases.layout import PARQUET
from extraction.releases.rows import stored_rows, without_text
from extraction.releases.tally import Tally
from extraction.schema import Schema


def write_rows(folder: Path, splits: Splits, schema: Schema, *, text: bool) -> Tally:
    """Each row is asked for once, so that the files and the counts cannot disagree."""
    tally = Tally()
    for split in SPLITS:
        sentences = tally.counted(split, splits(split))
        lines = map(to_line, sentences) if text else map(json_line, map(without_text, sentences))
        write_lines(folder / f"{split}.jsonl", lines)
    schema.save(folder / "schema.json")
    if text:
        (folder / PARQUET).mkdir()
        for split in SPLITS:
            parquet.write(folder / PARQUET, split, stored_splits(folder)(split), schema, Report())
    return tally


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
