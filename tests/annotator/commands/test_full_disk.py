import errno
import json

import pytest
from click.testing import CliRunner
from django.db import connection

from annotator.commands import main
from annotator.core.failures import DISK_FULL, is_disk_full
from tests.support import accept, add_sentences


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It caps SQLite's file.")
@pytest.mark.parametrize("options", [[], ["--accept-labels"]])
def test_an_import_into_a_full_database_names_the_cause(
    transactional_db, project, tmp_path, options
):
    rows = (json.dumps({"text": f"Rex waits {n} times.", "events": []}) for n in range(2000))
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    connection.cursor().execute("VACUUM")
    connection.cursor().execute("PRAGMA max_page_count = 1")
    try:
        ran = CliRunner().invoke(main, ["import", "movies", str(tmp_path / "rows.jsonl"), *options])
    finally:
        connection.close()
    assert isinstance(ran.exception, SystemExit) and DISK_FULL in ran.output


def test_a_release_onto_a_full_disk_names_the_cause(transactional_db, project, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    accept(*add_sentences(project, "It rains."))
    monkeypatch.setattr("django.core.files.storage.FileSystemStorage._save", refuse)
    ran = CliRunner().invoke(main, ["release", "create", "movies", "v1"])
    assert isinstance(ran.exception, SystemExit) and DISK_FULL in ran.output
    assert not project.releases.exists()


def test_a_full_disk_is_known_behind_the_error_that_cleaning_up_raised():
    later = ValueError("The file is closed.")
    assert not is_disk_full(later)
    later.__context__ = OSError(errno.EDQUOT, "Disk quota exceeded")
    assert is_disk_full(later)
