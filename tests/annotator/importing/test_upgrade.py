"""Version 0.1 stored some rows twice, and kept others that it had removed.

It made the sample from a script whose first sentence two people labelled, and whose second was
opened and then corrected to dialogue; labelled rows for the same film; the script's next draft; a
test film labelled from `bullet-train.jsonl`; a templates file added again; and a second project,
`plain`, with two sentences and no templates.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.annotator.administration.conftest import elsewhere  # noqa: F401

SAMPLE = Path(__file__).with_name("samples") / "0.1-doubled.sqlite3.gz"
WORK = ("labelling_label", "labelling_annotation", "labelling_assignment", "corpus_sentence")


def test_doubled_and_leftover_rows_count_once_and_nothing_is_lost(elsewhere, tmp_path):  # noqa: F811
    def ask(query):
        with closing(sqlite3.connect(database)) as connection:
            return [value for row in connection.execute(query) for value in row]

    def exported(split):
        lines = (tmp_path / f"out/{split}.jsonl").read_text().splitlines()
        return [json.loads(line)["text"] for line in lines]

    database = tmp_path / "home/scenemark.sqlite3"
    database.parent.mkdir()
    database.write_bytes(gzip.decompress(SAMPLE.read_bytes()))
    before = [ask(f"SELECT count(*) FROM {table}") for table in WORK]

    elsewhere("export", "movies", "--format", "jsonl", "--out", tmp_path / "out")
    assert exported("train") == ["Rex shoots the lock.", "Mia runs to the gate."]
    assert exported("test") == ["Bo walks home."]
    live = "SELECT stage FROM corpus_sentence WHERE visibility = 0 AND text"
    assert ask(f"{live} = 'The wind is cold.'") == ["annotate"]  # in the next draft alone
    assert ask(f"{live} LIKE 'It %'") == ["annotate", "annotate"]
    assert ask("SELECT pattern FROM corpus_template WHERE pattern LIKE 'gallop%trot'") == [
        "gallop\ntrot"
    ]
    assert [ask(f"SELECT count(*) FROM {table}") for table in WORK] == before
