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
NEVER = "Mia never hits Rex."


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


def fill_second_project():
    """What 0.2 added: links, an attribute, a correction, a priority, guidance and a pilot."""
    from annotator.administration.projects import create_project
    from tests.annotator.linkers import confirm, hold
    from tests.annotator.scenes import add_film
    from tests.support import Person, add_sentences, event

    project = create_project("second", by=None, audit_share=0, link_queue=True, link_sample_share=0)
    ann, bo = Person(project, "ann"), Person(project, "bo")
    admin = Person(project, "cy", "admin")

    def call(person, method, path, body=None):
        response = getattr(person, method)(path.replace("~", person.base), body)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    film = add_film(project)
    assert confirm(ann, hold(ann)[0], {"him": "STRANGER"}).status_code == 200
    call(admin, "post", f"~/films/{film.pk}/cast/rename", {"name": "REX", "to": "BOSS"})
    call(admin, "put", f"~/films/{film.pk}/priority", {"order": "paused"})

    shoots = film.sentences.get(text="The stranger shoots Mia.")
    edit = {"action": "edit", "sentence": shoots.pk, "events": []}
    edit["label_revision"] = call(admin, "get", f"~/sentences/{shoots.pk}/label")["revision"]
    edit["revision"] = call(admin, "post", "~/corrections/preview", edit)["revision"]
    call(admin, "post", "~/corrections", {**edit, "reason": "It is a dream."})

    polarity = {"name": "Polarity", "values": ["asserted", "negated"]}
    call(admin, "post", "~/schema/changes", {"action": "add_attribute", **polarity})
    call(admin, "patch", "~", {"guidelines": "Mark it.", "guidelines_summary": "Shorter."})

    project.refresh_from_db()
    [never] = add_sentences(project, NEVER)
    pilot = call(admin, "post", "~/pilots", {"name": "Week 1", "sentences": [never.pk]})
    [item] = call(ann, "get", "~/pilots/work")["sentences"]
    negated = {**event(NEVER, "Fight", "hits"), "attributes": {"Polarity": "negated"}}
    call(ann, "post", f"~/pilots/work/{item['id']}", {"events": [negated]})
    call(bo, "post", f"~/pilots/work/{item['id']}", {"events": []})
    call(admin, "post", f"~/pilots/{pilot['id']}/reveal")
    decision = {"events": [negated], "note": "Negated events count.", "precedent": True}
    call(admin, "put", f"~/pilots/{pilot['id']}/sentences/{item['id']}", decision)

    [snow] = add_sentences(project, "Snow falls.")
    flag = call(bo, "post", f"/api/assignments/{bo.next()['id']}/flag", {"comment": "Weather?"})
    call(admin, "post", f"~/sentences/{snow.pk}/reveal")
    call(admin, "post", f"~/flags/{flag['id']}/replies", {"text": "No event.", "resolve": True})


def main(name):
    with TemporaryDirectory() as home:
        os.environ.update(SCENEMARK_HOME=home, SCENEMARK_HOSTS="testserver")
        os.environ.update(DATABASE_URL="", REDIS_URL="", SCENEMARK_S3_BUCKET="", SCENEMARK_URL="")
        open_database()
        from django.db import connection

        from annotator.administration.backups import back_up

        fill()
        fill_second_project()
        back_up(backup := SAMPLES / f"{name}.zip")
        backup.chmod(0o644)
        connection.cursor().execute("VACUUM INTO %s", [copy := f"{home}/copy"])
        (SAMPLES / f"{name}.sqlite3.gz").write_bytes(gzip.compress(Path(copy).read_bytes()))


if __name__ == "__main__":
    main(sys.argv[1])
