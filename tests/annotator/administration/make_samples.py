"""Make this version's sample backup and database, which every later version must open.

    python -m tests.annotator.administration.make_samples NAME

Run it with a new name for each release that changes the tables. Released samples never change.
"""

import gzip
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.commands.database import open_database

SAMPLES = Path(__file__).with_name("samples")
CHINESE = "李雷😀 shoots."


def fill():
    """An adjudicated sentence, an agreed one, a half-done one with a draft, and a release."""
    from annotator.administration.projects import create_project
    from annotator.releases.freezing import freeze
    from tests.support import EXAMPLE, SHOOTS, Person, add_sentences, event, suggest

    project = create_project("movies", by=None, audit_share=0)
    ann, bo, cy = (Person(project, name) for name in ("ann", "bo", "cy"))
    suggest(*add_sentences(project, EXAMPLE), SHOOTS)
    ann.answer(SHOOTS), bo.answer(), cy.answer(SHOOTS, queue="adjudicate")
    add_sentences(project, CHINESE)
    for person in ann, bo:
        person.answer(event(CHINESE, "Exchange of Fire", "shoots", Attacker="李雷😀"))
    add_sentences(project, "It rains.")
    ann.answer()
    bo.put(f"/api/assignments/{bo.next()['id']}/draft", {"events": []})
    freeze(project, "first", by=None)
    return project


def main(name):
    with TemporaryDirectory() as home:
        os.environ.update(SCENEMARK_HOME=home, SCENEMARK_HOSTS="testserver")
        os.environ.update(DATABASE_URL="", REDIS_URL="", SCENEMARK_S3_BUCKET="", SCENEMARK_URL="")
        open_database()
        from django.db import connection

        from annotator.administration.backups import back_up

        fill()
        back_up(backup := SAMPLES / f"{name}.zip")
        backup.chmod(0o644)
        connection.cursor().execute("VACUUM INTO %s", [copy := f"{home}/copy"])
        (SAMPLES / f"{name}.sqlite3.gz").write_bytes(gzip.compress(Path(copy).read_bytes()))


if __name__ == "__main__":
    main(sys.argv[1])
