"""What earlier versions wrote must open in this one, and in one with later tables."""

import gzip
import hashlib
import json
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from subprocess import PIPE
from zipfile import ZipFile

import pytest
import requests

from tests import services
from tests.annotator.administration.make_samples import CHINESE, NEVER, SAMPLES
from tests.annotator.linkers import links_of
from tests.support import EXAMPLE, SHOOTS, event

TEMPLATES = {"0.1": 65, "0.2": 84}
every_sample = pytest.mark.parametrize("name", sorted(p.stem for p in SAMPLES.glob("*.zip")))


def ask(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchall()


@contextmanager
def served(elsewhere):
    """`call(name, path, body)` asks today's API, as one of the sample's people or a new admin."""
    roles = {"ann": "annotator", "bo": "annotator", "cy": "annotator", "root": "admin"}
    add = ("user", "add", "--project", "movies", "--token", "--role")
    tokens = {n: elsewhere(*add, role, n, later=True).split()[0] for n, role in roles.items()}
    port = services.free_port()
    serve = elsewhere.command("serve", "--no-workers", "--port", port)

    def call(name, path, body=None):
        url = f"http://127.0.0.1:{port}{path}".replace("~", "/api/projects/movies")
        headers = {"Authorization": f"Token {tokens[name]}"}
        method = "GET" if body is None else "POST"
        response = requests.request(method, url, headers=headers, json=body, timeout=60)
        assert response.ok, response.text
        return response

    with subprocess.Popen(serve, env=elsewhere.environment(later=True), stdout=PIPE) as server:
        try:
            assert b"Scenemark is at" in server.stdout.readline()
            yield call
        finally:
            server.terminate()


def check_contents(elsewhere, tmp_path, name):
    """Everything that `make_samples.fill` did is there, and its half-done work can be finished."""
    printed = elsewhere("export", "movies", "--format", "jsonl", "--out", tmp_path / "out", later=1)
    rows = map(json.loads, (tmp_path / "out/train.jsonl").read_text().splitlines())
    fires = event(CHINESE, "Exchange of Fire", "shoots", Attacker="李雷😀")
    assert {row["text"]: same(row["events"]) for row in rows} == {
        EXAMPLE: same([SHOOTS]),
        CHINESE: same([fires]),
    }
    database = tmp_path / "home/scenemark.sqlite3"
    assert ask(database, "SELECT later FROM projects_project WHERE id = 1") == [("MOVIES",)]

    with served(elsewhere) as call:

        def answers(sentence):
            entries = call("root", f"~/sentences/{sentence}").json()["entries"]
            given = (entry for entry in entries if entry["kind"] != "label")
            return sorted((e["person"], e["kind"], same(e["events"])) for e in given)

        project = call("root", "~").json()
        assert [len(project["schema"][key]) for key in ("event_types", "roles")] == [12, 18]
        assert project["guidelines"].startswith("# Movie scene events")
        assert (project["audit_share"], project["lease_minutes"]) == (0, 30)
        assert len(call("root", "~/templates").json()["templates"]) == TEMPLATES[name]
        assert "Froze the release first." in [e["sentence"] for e in call("root", "~/log").json()]

        assert answers(1) == [
            ("ann", "annotate", same([SHOOTS])),
            ("bo", "annotate", same([])),
            ("cy", "adjudicate", same([SHOOTS])),
        ]
        assert answers(2) == [(name, "annotate", same([fires])) for name in ("ann", "bo")]
        assert same(call("ann", "/api/assignments/1").json()["suggestion"]) == same([SHOOTS])
        assert call("bo", "/api/assignments/2").json()["suggestion"] is None
        found = call("root", "~/sentences?role=Victim").text
        assert EXAMPLE in found and "shoots." not in found

        assert call("ann", "~/queues/annotate/next", {}).status_code == 204
        assert call("bo", "/api/assignments/7").json()["draft"] == []
        call("bo", "/api/assignments/7/submit", {"events": []})
        rains = call("root", "~/sentences/3").json()
        assert (rains["text"], rains["stage"], rains["label"]) == ("It rains.", "accepted", [])

        [(digest,)] = ask(database, "SELECT sha256 FROM releases_release")
        assert (
            hashlib.sha256(call("root", "~/releases/first/download").content).hexdigest() == digest
        )
        assert "first" in call("root", "~/releases/first/card").text
        if name != "0.1":
            check_second_project(call)
    return printed


def check_second_project(call):
    """Everything that `make_samples.fill_second_project` did is there, and can be taken further."""

    def second(path, body=None, name="cy"):
        return call(name, f"/api/projects/second/{path}", body).json()

    [priority] = second("priorities")["films"]
    assert (priority["title"], priority["order"]) == ("The Barn", "paused")

    def pieces():
        lines = second(f"films/{priority['film']}")["lines"]
        return {piece["text"]: piece for line in lines for piece in line["pieces"]}

    linked = pieces()["She hits him."]
    assert links_of(linked["events"]) == {"She": "MIA", "him": "STRANGER"}
    assert linked["links"] == "confirmed"
    assert links_of(pieces()["Mia hits Rex."]["events"]) == {"Mia": "MIA", "Rex": "BOSS"}

    [correction] = second("corrections")["corrections"]
    assert correction["reason"] == "It is a dream."
    assert not pieces()["The stranger shoots Mia."]["events"]
    second(f"corrections/{correction['id']}/undo", {})
    assert pieces()["The stranger shoots Mia."]["events"]

    assert [version["summary"] for version in second("guidelines/versions")] == ["Shorter.", ""]
    [pilot] = second("pilots")
    assert (pilot["name"], pilot["answers"]) == ("Week 1", {"ann": 1, "bo": 1})
    [case] = second(f"pilots/{pilot['id']}")["cases"]
    assert case["label"] == case["settled"]
    assert case["label"][0]["attributes"] == {"Polarity": "negated"}
    [precedent] = second("precedents")["precedents"]
    assert (precedent["text"], precedent["note"]) == (NEVER, "Negated events count.")

    [question] = second("questions", name="bo")["questions"]
    read = second(f"questions/{question['id']}/read", {"give_up_slot": True}, name="bo")
    assert "No event." in json.dumps(read)


def same(events):
    """Events in a form that ignores their order and that of their arguments."""
    return sorted(
        (e["type"], sorted(e["trigger"].items()), sorted(sorted(a.items()) for a in e["arguments"]))
        for e in events
    )


@every_sample
def test_an_older_backup_restores_into_newer_tables(elsewhere, tmp_path, name):
    elsewhere("user", "reset", "nobody", later=True, code=1)  # makes the newer tables, empty
    elsewhere("restore", SAMPLES / f"{name}.zip", later=True)
    check_contents(elsewhere, tmp_path, name)


@every_sample
def test_an_older_database_is_copied_and_then_upgraded(elsewhere, tmp_path, name):
    database = tmp_path / "home/scenemark.sqlite3"
    database.parent.mkdir()
    database.write_bytes(gzip.decompress((SAMPLES / f"{name}.sqlite3.gz").read_bytes()))
    with ZipFile(SAMPLES / f"{name}.zip") as backup:  # the same installation's stored files
        backup.extractall(database.parent, [n for n in backup.namelist() if n.startswith("files/")])
    before = ask(database, "SELECT * FROM projects_project")

    printed = check_contents(elsewhere, tmp_path, name)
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
