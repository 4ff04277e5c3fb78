"""A release's Croissant metadata, by which dataset catalogues and `mlcroissant` load it.

`mlcroissant` cannot load a list inside a list, so the metadata describes flat tables of the rows.
"""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msgspec.json import decode

from extraction.events import SPLITS, Json
from extraction.formats.records import write_lines
from extraction.releases.rows import file_digest

CROISSANT = "croissant.json"
TABLES = "tables"
VERSION = "http://mlcommons.org/croissant/1.1"
_TERMS = (
    "arrayShape citeAs column containedIn equivalentProperty extract field fileObject "
    "fileProperty fileSet format includes isArray isLiveDataset jsonPath key md5 parentField path "
    "recordSet references regex repeated replace samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "sc": "https://schema.org/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
# `split` and `id` name a sentence, and `event` counts its events from 1.
_COLUMNS = {
    "sentences": ("split", "id", "document", "text", "sha256"),
    "events": ("split", "id", "event", "type", "start", "end", "text"),
    "arguments": ("split", "id", "event", "role", "start", "end", "text"),
    "attributes": ("split", "id", "event", "name", "value"),
}
_BATCH_BYTES = 2**21
_NUMBERS = {"event", "start", "end"}


def write_croissant(folder: Path, manifest: Json) -> None:
    absent = "sha256" if manifest["text"] else "text"
    tables = {name: [c for c in columns if c != absent] for name, columns in _COLUMNS.items()}
    _write_tables(folder, tables)
    metadata = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": VERSION,
        "name": f"{manifest['project']}-{manifest['name']}",
        "description": "Sentences labelled with events, their arguments and their attributes. An "
        "event's offsets are its trigger's. Offsets count code points, end exclusive. README.md "
        "says how the labels were made.",
        "datePublished": manifest["date"],
        "keywords": ["event extraction"],
        "distribution": [_file_object(folder, name) for name in tables],
        "recordSet": [_record_set(name, columns) for name, columns in tables.items()],
    }
    write_lines(folder / CROISSANT, [json.dumps(metadata, ensure_ascii=False, indent=2), "\n"])


def _path(table: str) -> str:
    return f"{TABLES}/{table}.parquet"


def _write_tables(folder: Path, tables: dict[str, list[str]]) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    (folder / TABLES).mkdir()
    with ExitStack() as stack:
        writers = {}
        for name, columns in tables.items():
            types = pa.schema([(c, pa.int32() if c in _NUMBERS else pa.string()) for c in columns])
            writer = ParquetWriter(folder / _path(name), types, compression="zstd")
            writers[name] = stack.enter_context(writer)
        for split in SPLITS:
            with (folder / f"{split}.jsonl").open("rb") as file:
                while lines := file.readlines(_BATCH_BYTES):
                    for name, records in _records(split, lines).items():
                        if records:
                            writers[name].write_table(_table(records, name, writers[name].schema))


def _table(records: list[tuple[object, ...]], name: str, types: Any) -> Any:
    import pyarrow as pa

    columns = dict(zip(_COLUMNS[name], zip(*records, strict=True), strict=True))
    return pa.Table.from_pydict(columns, types)


def _records(split: str, lines: list[bytes]) -> dict[str, list[tuple[object, ...]]]:
    """Each table's rows, with all of its `_COLUMNS`."""
    tables: dict[str, list[tuple[object, ...]]] = {name: [] for name in _COLUMNS}
    sentences, events, arguments, attributes = tables.values()
    for row in map(decode, lines):
        id = row["id"]
        sentences.append((split, id, row["document"], row.get("text"), row.get("sha256")))
        for number, event in enumerate(row["events"], 1):
            own = event["trigger"]
            events.append(
                (split, id, number, event["type"], own["start"], own["end"], own.get("text"))
            )
            for a in event["arguments"]:
                arguments.append(
                    (split, id, number, a["role"], a["start"], a["end"], a.get("text"))
                )
            for name, value in event.get("attributes", {}).items():
                attributes.append((split, id, number, name, value))
    return tables


def _file_object(folder: Path, table: str) -> Json:
    return {
        "@type": "cr:FileObject",
        **dict.fromkeys(("@id", "name", "contentUrl"), _path(table)),
        "encodingFormat": "application/x-parquet",
        "sha256": file_digest(folder / _path(table)),
    }


def _record_set(table: str, columns: list[str]) -> Json:
    fields = [
        {
            "@type": "cr:Field",
            "@id": f"{table}/{column}",
            "name": column,
            "dataType": "sc:Integer" if column in _NUMBERS else "sc:Text",
            "source": {"fileObject": {"@id": _path(table)}, "extract": {"column": column}},
        }
        for column in columns
    ]
    return {"@type": "cr:RecordSet", "@id": table, "name": table, "field": fields}
