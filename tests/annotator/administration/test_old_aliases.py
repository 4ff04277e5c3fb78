"""Version 0.1's aliases become edits of the cast, from its database and from its backups."""

import gzip
import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

from annotator.administration.backups import MANIFEST
from extraction.characters.cast import Cast
from tests.annotator.administration.make_samples import SAMPLES

# As 0.1 stored "the kid" for Pete, and then Peter merged into Pete after the reverse.
ALIASES = {"THE KID": "PETE", "PETE": "PETE", "PETER": "PETE"}
ROWS = [
    {"id": n, "film_id": 1, "name": name, "character": character}
    for n, (name, character) in enumerate(ALIASES.items(), 1)
]
OLDEST = min(path.stem for path in SAMPLES.glob("*.zip"))


def check(database):
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT form, meaning FROM linking_castedit WHERE film_id = 1 ORDER BY id"
        edits = dict(connection.execute(query))
    assert edits == ALIASES
    assert {Cast([], edits).find(name) for name in ("the kid", "Peter", "Pete")} == {"PETE"}


def test_from_a_database(elsewhere, tmp_path):
    database = tmp_path / "home/scenemark.sqlite3"
    database.parent.mkdir()
    database.write_bytes(gzip.decompress((SAMPLES / f"{OLDEST}.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(database)) as connection, connection:
        into = "browsing_alias (id, film_id, name, character)"
        connection.executemany(
            f"INSERT INTO {into} VALUES (:id, :film_id, :name, :character)", ROWS
        )
    elsewhere("project", "create", "more")
    check(database)


def test_from_a_backup(elsewhere, tmp_path):
    with ZipFile(SAMPLES / f"{OLDEST}.zip") as sample:
        files = {name: sample.read(name) for name in sample.namelist()}
    manifest = json.loads(files[MANIFEST])
    table = manifest["tables"]["browsing_alias"]
    table["rows"] = len(ROWS)
    lines = (json.dumps([row[column] for column in table["columns"]]) + "\n" for row in ROWS)
    files |= {MANIFEST: json.dumps(manifest), "tables/browsing_alias.jsonl": "".join(lines)}
    with ZipFile(tmp_path / "backup.zip", "w") as backup:
        for name, content in files.items():
            backup.writestr(name, content)
    elsewhere("restore", tmp_path / "backup.zip")
    check(tmp_path / "home/scenemark.sqlite3")
