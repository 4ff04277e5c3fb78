import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection

from annotator.accounts.models import User
from annotator.administration import backups
from annotator.administration.backups import back_up
from annotator.administration.restore import restore
from annotator.commands import main
from annotator.core.storage import names_in
from annotator.labelling.models import Annotation, Flag
from annotator.projects.models import Project
from extraction.errors import InputError
from tests import services
from tests.annotator.administration.make_samples import fill
from tests.probes.jobs import echo
from tests.support import Person, add_sentences


@pytest.fixture
def backup(transactional_db, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    fill()
    back_up(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def contents(path):
    """Every row and stored file. PostgreSQL reorders the keys of JSON, so that is parsed."""

    def parsed(value):
        return json.loads(value) if str(value).startswith(("{", "[")) else value

    with ZipFile(path) as archive:
        return {
            name: archive.read(name)
            if name.startswith("files/")
            else [[*map(parsed, json.loads(line))] for line in archive.read(name).splitlines()]
            for name in archive.namelist()
            if name != backups.MANIFEST
        }


def empty():
    call_command("flush", interactive=False, verbosity=0)
    for name in contents_of_storage():
        default_storage.delete(name)


def contents_of_storage():
    return [name for name in names_in("") if not name.startswith("passing/")]


@pytest.mark.skipif(not services.installed(), reason="PostgreSQL is not installed.")
def test_every_row_and_file_arrives_in_postgresql(backup, elsewhere, tmp_path):
    with services.PostgreSQL() as server:
        elsewhere("restore", backup, DATABASE_URL=server.url)
        elsewhere("backup", tmp_path / "again.zip", DATABASE_URL=server.url)
        elsewhere("user", "add", "dee", "--project", "movies", DATABASE_URL=server.url)  # new ids
    assert contents(tmp_path / "again.zip") == contents(backup)
    assert len(contents(backup)["tables/labelling_annotation.jsonl"]) == 6


def test_a_new_database_gets_the_tables_that_migrations_would_make(backup, elsewhere, tmp_path):
    def tables(database):
        with database.cursor() as cursor:
            look = database.introspection
            return {
                table: (
                    {
                        (c.name, c.type_code, c.null_ok)
                        for c in look.get_table_description(cursor, table)
                    },
                    sorted(
                        str((c["columns"], c["unique"], c["index"], c["foreign_key"]))
                        for c in look.get_constraints(cursor, table).values()
                    ),
                )
                for table in look.table_names(cursor)
            }

    if connection.vendor != "sqlite":
        pytest.skip("The restored database is SQLite.")
    elsewhere("restore", backup)
    restored = connection.copy()
    restored.settings_dict["NAME"] = str(tmp_path / "home/scenemark.sqlite3")
    with closing(restored):
        assert tables(restored) == tables(connection)


def test_a_backup_is_one_moment_and_keeps_nobody_waiting(backup, tmp_path, monkeypatch):
    add_table = backups._add_table

    def work(name):
        User.objects.create_user(name)
        connection.close()

    def with_work_before(archive, name, table):
        if name == "accounts_user":
            ThreadPoolExecutor(1).submit(work, "dee").result(timeout=60)
        return add_table(archive, name, table)

    monkeypatch.setattr(backups, "_add_table", with_work_before)
    default_storage.save("passing/scratch", ContentFile(b"left out"))
    back_up(tmp_path / "busy.zip")
    assert User.objects.named("dee") and contents(tmp_path / "busy.zip") == contents(backup)


def test_nothing_is_overwritten(backup):
    before = backup.read_bytes()
    for command in "backup", "restore":
        refused = CliRunner().invoke(main, [command, str(backup)])
        assert refused.exit_code == 1 and "never overwrites" in refused.output
    assert backup.read_bytes() == before and backup.stat().st_mode & 0o077 == 0


def test_a_bad_backup_is_named_and_leaves_nothing(backup, tmp_path):
    with ZipFile(backup) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    manifest, labels = json.loads(entries["backup.json"]), "tables/labelling_label.jsonl"

    films = entries["tables/corpus_film.jsonl"]

    def told(**changes):
        return {"backup.json": json.dumps(manifest | changes)}

    empty()
    bad = tmp_path / "bad.zip"
    for changes, cause in [
        ({"backup.json": None}, "not a backup"),
        (told(format=2), "has format 2"),
        (told(migrations=[["projects", "0999_later"]]), "newer Scenemark"),
        ({labels: None}, "lacks tables/labelling_label"),
        ({labels: b""}, "should have 2 rows"),
        ({labels: entries[labels] * 2}, "refused a row"),
        ({"tables/corpus_film.jsonl": films.replace(b"[", b"[77")}, "refused a row"),  # other ids
        ({labels: entries[labels].replace(b"[", b"[7,", 1)}, "damaged"),
        ({"files/../escape": b"", **told(files=manifest["files"] + 1)}, "leads out"),
    ]:
        with ZipFile(bad, "w") as archive:
            for name, data in (entries | changes).items():
                if data is not None:
                    archive.writestr(name, data)
        with pytest.raises(InputError, match=cause):
            restore(bad)
        assert not User.objects.exists() and not contents_of_storage()
    whole = backup.read_bytes()
    inside = whole.index(labels.encode()) + 80
    for data in whole[:-100], whole[:inside] + b"flipped" + whole[inside + 7 :]:
        bad.write_bytes(data)
        with pytest.raises(InputError, match="damaged"):
            restore(bad)

    restore(backup)
    assert Annotation.objects.count() == 6


def test_a_restore_never_reissues_an_id_that_a_page_may_hold(backup):
    def work():
        project = Project.objects.get()
        [sentence] = add_sentences(project, "Rex waits.")
        held, user = Person(project, "dee").next(), User.objects.get(username="dee")
        rows = (
            echo.start(project, by=None),
            project.pilots.create(name="Later").sentences.create(sentence=sentence),
            project.corrections.create(),
            Flag.objects.create(project=project, sentence=sentence, user=user),
        )
        return held["id"], *(row.pk for row in rows)

    issued = [work()]
    for _ in range(2):
        empty()
        restore(backup)
        issued.append(work())
    for ids in zip(*issued, strict=True):
        assert len(set(ids)) == 3 and min(ids[1:]) > 10**9 and max(ids) < ids[0] + 2**45

    dee = Person(Project.objects.get(), "dee")
    assert [dee.submit({"id": lost}).status_code for lost, *_ in issued] == [404, 404, 200]
