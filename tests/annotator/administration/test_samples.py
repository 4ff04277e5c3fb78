"""What earlier versions wrote must open in this one, and in one with later tables."""

import gzip
import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests import services
from tests.annotator.administration.make_samples import CHINESE, SAMPLES
from tests.support import EXAMPLE, SHOOTS

every_sample = pytest.mark.parametrize("name", sorted(p.stem for p in SAMPLES.glob("*.zip")))


def ask(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchall()


def check_labels(elsewhere, tmp_path):
    printed = elsewhere("export", "movies", "--format", "jsonl", "--out", tmp_path / "out", later=1)
    rows = map(json.loads, (tmp_path / "out/train.jsonl").read_text().splitlines())
    labels = {row["text"]: row["events"] for row in rows}
    assert set(labels) == {EXAMPLE, CHINESE}
    assert labels[EXAMPLE][0]["trigger"] == SHOOTS["trigger"]
    assert labels[CHINESE][0]["arguments"][0]["text"] == "李雷😀"
    database = tmp_path / "home/scenemark.sqlite3"
    assert ask(database, "SELECT later FROM projects_project") == [("MOVIES",)]
    assert ask(database, "SELECT count(*) FROM labelling_annotation") == [(6,)]
    return printed


@every_sample
def test_an_older_backup_restores_into_newer_tables(elsewhere, tmp_path, name):
    elsewhere("user", "reset", "nobody", later=True, code=1)  # makes the newer tables, empty
    elsewhere("restore", SAMPLES / f"{name}.zip", later=True)
    check_labels(elsewhere, tmp_path)
    [release] = (tmp_path / "home/files/releases").rglob("*.zip")
    assert ZipFile(release).testzip() is None


@every_sample
def test_an_older_database_is_copied_and_then_upgraded(elsewhere, tmp_path, name):
    database = tmp_path / "home/scenemark.sqlite3"
    database.parent.mkdir()
    database.write_bytes(gzip.decompress((SAMPLES / f"{name}.sqlite3.gz").read_bytes()))
    before = ask(database, "SELECT * FROM projects_project")

    printed = check_labels(elsewhere, tmp_path)
    [copy] = (tmp_path / "home/backups").glob("*.sqlite3")
    assert str(copy) in printed and ask(copy, "SELECT * FROM projects_project") == before
    assert "newer Scenemark" in elsewhere("user", "reset", "ann", code=1)


@pytest.mark.skipif(not services.installed(), reason="needs PostgreSQL")
def test_postgresql_is_backed_up_before_its_upgrade(elsewhere, tmp_path):
    with services.PostgreSQL() as database:
        elsewhere("project", "create", "movies", DATABASE_URL=database.url)
        assert not list(tmp_path.glob("home/backups/*"))
        elsewhere("project", "create", "more", later=True, DATABASE_URL=database.url)
    [copy] = tmp_path.glob("home/backups/*.zip")
    elsewhere("restore", copy)
    projects = ask(tmp_path / "home/scenemark.sqlite3", "SELECT slug FROM projects_project")
    assert projects == [("movies",)]
