"""Bring other corpora in, and check that what goes in comes out or is counted as lost.

python benchmarks/interchange.py SAMPLE...
python benchmarks/interchange.py --scaling SAMPLE...

A sample is a file or folder of brat, BioNLP, CASIE, RAMS, MAVEN, OneIE, DuEE or UIMA. What goes in
is counted here from the raw files, without our readers. Each sample then goes through `project
create --schema`, `import` and `export`. A brat sample is also written back and compared.
"""

import contextlib
import io
import json
import os
import re
import shutil
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.events import SPLITS, Json, Sentence
from extraction.formats.native import read_dataset
from extraction.formats.reading import read_rows
from extraction.formats.records import read_records
from extraction.formats.report import Report
from extraction.formats.schemas import load_schema
from extraction.formats.sources import find_sources
from extraction.formats.writing import write_dataset

PARTS = ("event", "argument", "attribute")


def scenemark(*arguments: object) -> str:
    from annotator.commands import main

    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        main([*map(str, arguments)], standalone_mode=False)
    return out.getvalue()


def files_of(sample: Path, *suffixes: str) -> list[Path]:
    return [path for path in [sample, *sorted(sample.rglob("*"))] if path.suffix in suffixes]


def raw_counts(sample: Path) -> tuple[Counter[str], int]:
    """The sample's events, arguments and attributes, and its longest line or record of text."""
    counts, texts = Counter[str](), []

    def add(events: list[Json], key: str) -> None:
        counts.update(event=len(events), argument=sum(len(e.get(key, ())) for e in events))

    for path in files_of(sample, ".ann", ".a2"):
        text = path.read_text("utf-8")
        events = re.findall(r"(?m)^E\S+\t(.*)", text)
        counts.update(event=len(events), argument=sum(e.count(":") - 1 for e in events))
        counts.update(attribute=len(re.findall(r"(?m)^[AM]\S+\t\S+ E", text)))
        texts += path.with_suffix(".txt").read_text("utf-8").splitlines()
    for path in files_of(sample, ".xmi"):
        slots = re.findall(r' links="([^"]*)"', text := path.read_text("utf-8"))
        counts.update(event=len(slots), argument=len(" ".join(slots).split()))
        texts += re.findall('sofaString="([^"]*)"', text)
    for path in files_of(sample, ".json", ".jsonl", ".jsonlines"):
        for row in (row for _, row in read_records(path) if isinstance(row, dict)):
            if "evt_triggers" in row:
                counts.update(event=len(row["evt_triggers"]), argument=len(row["gold_evt_links"]))
                texts.append(" ".join(word for words in row["sentences"] for word in words))
            elif "cyberevent" in row:
                events = [e for hopper in row["cyberevent"]["hopper"] for e in hopper["events"]]
                add(events, "argument")
                counts.update(attribute=sum(event["realis"] != "Actual" for event in events))
                texts += row["content"].splitlines()
            elif "content" in row:
                counts.update(event=sum(len(event["mention"]) for event in row["events"]))
                texts += (sentence["sentence"] for sentence in row["content"])
            else:
                add(row.get("event_mentions") or row.get("event_list") or [], "arguments")
                texts.append(row.get("text") or row["sentence"])
    return counts, max(map(len, texts))


def standoff_of(folder: Path) -> dict[str, tuple[str, set[str], int]]:
    """Each document's text, its entities without their ids, and its number of relations."""
    found = {}
    for path in files_of(folder, ".ann"):
        text = path.read_text("utf-8")
        triggers = set(re.findall(r"(?m)^E\S+\t[^:]+:(\S+)", text))
        bounds = re.findall(r"(?m)^(T\S+)\t([^\t]+)", text)
        entities = {b for key, b in bounds if key not in triggers and not b.startswith("Event ")}
        relations = len(re.findall(r"(?m)^[R*]", text))
        found[path.stem] = path.with_suffix(".txt").read_text("utf-8"), entities, relations
    return found


def measure(sample: Path, slug: str, scratch: Path) -> Json:
    given, longest = raw_counts(sample)
    scenemark("project", "create", slug, "--schema", sample)
    losses = json.loads(scenemark("import", slug, sample, "--accept-labels"))["losses"]
    scenemark("export", slug, "--out", scratch / slug)
    dataset = read_dataset(scratch / slug)
    rows = [row for split in SPLITS for row in getattr(dataset, split)]
    events = [event for row in rows for event in row.events]
    arguments = sum(len(event.arguments) for event in events)
    out = len(events), arguments, sum(len(event.attributes or ()) for event in events)
    result: Json = {"sample": str(sample), "longest_row": [longest, max(len(r.text) for r in rows)]}
    for part, kept in zip(PARTS, out, strict=True):
        lost, added = (
            sum(loss["count"] for loss in losses if loss["what"].startswith(f"{part} {verb}"))
            for verb in ("left out", "added")
        )
        result[part] = {"in": given[part], "added": added, "out": kept, "lost": lost}
    result["adds_up"] = all(
        r["in"] + r["added"] == r["out"] + r["lost"] for r in map(result.get, PARTS)
    )
    if before := standoff_of(sample):
        scenemark("export", slug, "--format", "brat", "--out", scratch / f"{slug}-brat")
        after = standoff_of(scratch / f"{slug}-brat")
        result["same_in_brat"] = [sum(after.get(k) == v for k, v in before.items()), len(before)]
    return result


def scaling(sample: Path, scratch: Path) -> Json:
    """The time to write and read one document of 2,000 sentences, over that for 200."""
    schema, result = load_schema(sample), Json()
    rows = [row.sentence for row in read_rows(find_sources([sample]), Report(), schema)][:20]
    for format in ("brat", "uima", "uima-json", "textee"):
        seconds = []
        for copies in (1, 10, 100):  # the first only warms up
            (folder := scratch / format).mkdir()
            document = _joined(rows, copies)
            start = time.process_time()
            write_dataset(folder, format, lambda s, d=document: d * (s == "train"), schema)
            back = sum(1 for _ in read_rows(find_sources([folder]), Report(), schema))
            seconds.append(time.process_time() - start)
            assert back == len(document)
            shutil.rmtree(folder)
        result[format] = round(seconds[2] / seconds[1], 1)
    return result


def _joined(rows: list[Sentence], copies: int) -> list[Sentence]:
    joined, at = [], 0
    for number, row in enumerate(rows * copies):
        extra = {"standoff": {"name": "long", "start": at, "before": " " * bool(at)}}
        joined.append(Sentence(str(number), "long", row.text, row.events, extra))
        at += len(row.text) + 1
    return joined


def main(arguments: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        os.environ.update(SCENEMARK_HOME=f"{scratch}/home", DATABASE_URL="", REDIS_URL="")
        for number, sample in enumerate(Path(each) for each in arguments if each != "--scaling"):
            if "--scaling" in arguments:
                print(json.dumps(scaling(sample, Path(scratch))), flush=True)
            else:
                print(json.dumps(measure(sample, f"sample-{number}", Path(scratch))), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
