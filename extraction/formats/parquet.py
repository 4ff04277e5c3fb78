"""Write Parquet with the native fields as typed columns, for Hugging Face `datasets`."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from extraction.events import Json, Sentence
from extraction.formats.native import KEYS
from extraction.formats.records import json_line
from extraction.formats.report import Report
from extraction.schema import Schema

ROW_GROUP = 2000


def write(
    folder: Path, split: str, sentences: Iterable[Sentence], schema: Schema, report: Report
) -> None:
    write_json(folder, split, map(Sentence.to_json, sentences), schema)


def write_json(folder: Path, split: str, native: Iterable[Json], schema: Schema) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    text = pa.string()
    span = [("start", pa.int32()), ("end", pa.int32()), ("text", text)]
    arguments = pa.list_(pa.struct([("role", text), *span]))
    fields = [("type", text), ("trigger", pa.struct(span)), ("arguments", arguments)]
    if schema.attributes:  # a default is null
        fields.append(("attributes", pa.struct([(name, text) for name in schema.attributes])))
    event = pa.struct(fields)
    names = [(name, text) for name in ("id", "document", "text")]
    columns = pa.schema([*names, ("events", pa.list_(event)), ("extra", text)])
    rows = map(_with_extra, native)
    # `datasets` refuses a whole folder if one split has no rows, so such a split has no file.
    if batch := list(islice(rows, ROW_GROUP)):
        with ParquetWriter(folder / f"{split}.parquet", columns, compression="zstd") as writer:
            while batch:
                writer.write_table(pa.Table.from_pylist(batch, columns))
                batch = list(islice(rows, ROW_GROUP))


def _with_extra(row: Json) -> Json:
    extra = {key: value for key, value in row.items() if key not in KEYS}
    return {**row, "extra": json_line(extra).rstrip()}
