"""Send datasets in, out through brat and DuEE, and in again.

python benchmarks/round_trips.py DATASET...

Every step is a `scenemark` command on a throwaway data folder. Each second project takes its
schema from the exported format's own schema file.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.events import SPLITS, Json
from extraction.formats.native import read_dataset
from extraction.scoring import score_sentences

SCHEMA_FILES = {"brat": "annotation.conf", "duee": "event_schema.json"}


def scenemark(*arguments: object) -> str:
    command = [sys.executable, "-m", "annotator.commands", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def load(slug: str, folder: Path, schema: str) -> Json:
    scenemark("project", "create", slug, "--schema", folder / schema)
    outcome: Json = json.loads(scenemark("import", slug, folder, "--accept-labels"))
    return outcome


def round_trip(dataset: Path, format: str, scratch: Path) -> Json:
    there, back, slug = scratch / format, scratch / f"{format}-back", f"again-{format}"
    written = json.loads(scenemark("export", "source", "--format", format, "--out", there))
    outcome = load(slug, there, SCHEMA_FILES[format])
    scenemark("export", slug, "--out", back)
    sides = [[getattr(read_dataset(f), split) for split in SPLITS] for f in (dataset, back)]
    gold, again = ([sentence for split in side for sentence in split] for side in sides)
    return {
        "sentences": len(again),
        "f1": {name: counts.f1 for name, counts in score_sentences(gold, again).items()},
        "same_rows_in_each_split": all(set(a) == set(b) for a, b in zip(*sides, strict=True)),
        "losses": written["losses"] + outcome["losses"],
    }


def main(datasets: list[Path]) -> None:
    results = {}
    for dataset in datasets:
        with TemporaryDirectory() as scratch:
            os.environ.update(SCENEMARK_HOME=f"{scratch}/home", DATABASE_URL="", REDIS_URL="")
            load("source", dataset, "schema.json")
            results[dataset.name] = {f: round_trip(dataset, f, Path(scratch)) for f in SCHEMA_FILES}
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]] or sys.exit(__doc__))
