"""Work that outlasts a transaction, through a real PgBouncer in transaction mode."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner
from django.core.management import call_command
from django.db import connection

import annotator
from annotator.commands import main
from annotator.core.locks import exclusive
from annotator.core.rows import CHUNK
from annotator.labelling.models import Label
from annotator.releases.freezing import freeze
from tests import services
from tests.annotator.label_files import rows_of


@pytest.fixture
def pooled(transactional_db):
    if not (os.environ["DATABASE_URL"] and services.program("pgbouncer")):
        pytest.skip("needs PostgreSQL and PgBouncer")
    direct = connection.settings_dict["PORT"]
    with services.PgBouncer(direct) as pool:
        connection.close()
        connection.settings_dict["PORT"] = pool.port
        yield
        connection.close()
        connection.settings_dict["PORT"] = direct


def scenemark(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_import_export_release_backup_and_restore(pooled, project, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    rows = (f'{{"id": "{n}", "text": "Line {n}.", "events": []}}\n' for n in range(CHUNK + 1))
    (tmp_path / "train.jsonl").write_text("".join(rows))
    (tmp_path / "barn.txt").write_text("INT. BARN - DAY\n\nMia shoots Rex.\n")
    scenemark("import", "movies", tmp_path / "train.jsonl", "--accept-labels")
    scenemark("import", "movies", tmp_path / "barn.txt")
    freeze(project, "v1", by=None)
    scenemark("backup", tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    assert not Label.objects.exists()
    scenemark("restore", tmp_path / "backup.zip")
    scenemark("export", "movies", "--format", "jsonl", "--out", tmp_path / "out")
    assert len(rows_of((tmp_path / "out/train.jsonl").read_bytes())) == CHUNK + 1
    assert project.releases.count() == 1 and project.scripts.count() == 2


def test_a_lock_lasts_through_its_holder_s_transactions_and_no_longer(pooled):
    def is_free():
        try:
            with exclusive("one", patience=0):
                return True
        except TimeoutError:
            return False

    with ThreadPoolExecutor(1) as other:
        with exclusive("one"):
            Label.objects.exists()
            assert not other.submit(is_free).result()
            with connection.cursor() as cursor:  # a snapshot would keep VACUUM from its work
                cursor.execute(
                    "SELECT backend_xmin FROM pg_stat_activity "
                    "WHERE datname = current_database() AND state = 'idle in transaction'"
                )
                assert cursor.fetchall() == [(None,)]
        assert other.submit(is_free).result()


def test_no_cursor_is_opened_outside_a_transaction():
    sources = Path(annotator.__file__).parent.rglob("*.py")
    users = [path.name for path in sources if ".iterator(" in path.read_text()]
    assert users == ["rows.py"], "Use core.rows.streamed."
