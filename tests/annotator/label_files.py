"""Labelled files to import, and a way to read exports back."""

import io
import json
import zipfile

from annotator.labelling.accepted import Accepted
from extraction.events import SPLITS
from tests.support import EXAMPLE, SHOOTS, event

RUNS = "🔥 Zoe\u0308 runs\r\nhome."
TRAVELS = event(RUNS, "Travel", "runs", Traveler="Zoe\u0308", Destination="home")
ROWS = {
    "train": [
        {"id": "007", "document": "harbour", "text": EXAMPLE, "by": ["x"], "events": [SHOOTS]},
        {"id": "008", "document": "harbour", "text": "Rain.", "events": []},
    ],
    "dev": [{"id": "009", "document": "港口", "text": RUNS, "events": [TRAVELS]}],
    "test": [],
}


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def save(path, *rows):
    path.write_text(lines(rows))
    return path


def dataset(folder, splits=ROWS):
    folder.mkdir(exist_ok=True)
    for split, rows in splits.items():
        save(folder / f"{split}.jsonl", *rows)
    return folder


def exported(project):
    accepted = Accepted(project)
    return {split: [s.to_json() for s in accepted.sentences(split)] for split in SPLITS}


def content(response):
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def unzip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name.split("/", 1)[1]: archive.read(name) for name in archive.namelist()}


def rows_of(data):
    return [json.loads(line) for line in data.splitlines()]
