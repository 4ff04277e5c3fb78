"""Walk every route as every kind of caller."""

import io
import json
import re
from contextlib import contextmanager
from urllib.parse import urlsplit
from zipfile import ZipFile, is_zipfile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import get_resolver, resolve
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator
from rest_framework.test import APIClient

from annotator.accounts.passwords import password_link
from annotator.administration.password_resets import make_password_link
from annotator.administration.people import find_or_add_user, invite, remove_member
from annotator.administration.projects import create_project
from annotator.core.stable_calls import STABLE_CALLS
from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation
from annotator.learning.models import ModelVersion
from annotator.learning.scores import breakdown
from annotator.quality.pilots.models import PilotAnswer, PilotSentence
from extraction.scoring import score, scores_to_json
from extraction.training.report import Report
from tests.annotator.routes import (
    ADJUDICATOR,
    ADMIN,
    ANNOTATOR,
    ANY_ADMIN,
    ANYONE,
    OFF_BY_DEFAULT,
    OWNER,
    ROUTES,
    SIGNED_IN,
    bodies,
)
from tests.annotator.scenes import HALF
from tests.annotator.words import correct
from tests.support import EXAMPLE, SHOOTS, Person, accept, add_sentences

METHODS = ("get", "post", "put", "patch", "delete")
ROWS = [
    (least, method, line.split()[-1])
    for least, lines in ROUTES.items()
    for line in lines.splitlines()
    for method in line.split()[:-1]
]
SCRIPT = f"INT. HALL - DAY\n\n{EXAMPLE}\n\nPETER\nGot you.\n\nPETE\nAgain.\n"
# Nothing else has a span that begins inside a word.
SECRET = {**SHOOTS, "arguments": [{"role": "Victim", "start": 1, "end": 8}]}
SHOWN = re.compile(rb'ZEBRA|(?<!P)eter pi|"start": ?1, ?"end": ?8')


class World:
    """A project with one of everything, where Zoe has answered a sentence and said ZEBRA."""

    def __init__(self, project, admin, run_jobs):
        def job(path, body, format="json"):
            response = admin.post(f"{admin.base}/{path}", body, format=format)
            assert response.status_code == 202, response.content
            assert {job.error for job in run_jobs()} == {""}
            return response.json()["id"]

        def upload(path, name, text, **fields):
            file = SimpleUploadedFile(name, text.encode())
            return job(path, {"files": file, **fields}, "multipart")

        imported = upload("imports", "hall.fountain", SCRIPT, skip_screening=True)
        waiting, self.zoe = Sentence.objects.get(), Person(project, "zoe")
        assignment = self.zoe.answer(SECRET, note="ZEBRA")["id"]
        flag = self.zoe.post(f"/api/assignments/{assignment}/flag", {"comment": "ZEBRA"}).json()
        pilot = admin.post(f"{admin.base}/pilots", {"name": "First", "sentences": [waiting.pk]})
        piloted = PilotSentence.objects.get().pk
        self.zoe.post(f"{admin.base}/pilots/work/{piloted}", {"events": [SECRET]})
        [accepted] = add_sentences(project, f"{EXAMPLE} Again.", film="other")
        accept(accepted, SHOOTS)
        correction = correct(admin, {"action": "edit", "sentence": accepted.pk, "events": [HALF]})
        admin.post(f"{admin.base}/practice/sentences", {"sentences": [accepted.pk]})
        admin.put(f"{admin.base}/precedents/{accepted.pk}", {"note": "He shoots."})
        self.zoe.post(f"{admin.base}/questions/{flag['id']}/replies", {"text": "ZEBRA again"})
        alias = {"name": "PETE", "character": "PETER"}
        admin.post(f"{admin.base}/films/{waiting.film_id}/aliases", alias)
        admin.patch(admin.base, {"link_queue": True})
        [scene] = self.zoe.post(f"{admin.base}/links/hold").json()
        job("releases", {"name": "first", "answers": True})
        job("templates/screen", {})
        invitation, join_link = invite(project, "annotator", by=None)
        row = '{"text": "It rains.", "events": []}'
        self.things = {
            "person": self.zoe.user.pk,
            "token": self.zoe.user.tokens.get().pk,
            "assignment": assignment,
            "link": scene["id"],
            "flag": flag["id"],
            "correction": correction["id"],
            "pilot": pilot.json()["id"],
            "pilot_sentence": piloted,
            "waiting": waiting.pk,
            "accepted": accepted.pk,
            "film": waiting.film_id,
            "script": waiting.script_id,
            "paragraph": waiting.paragraph_id,
            "template": project.templates.first().pk,
            "invitation": invitation.pk,
            "release": "first",
            "model": add_model(project).version,
            "upload": imported,
            "preview": upload("label-imports", "rows.jsonl", row, labels="accepted"),
            "export": job("exports", {}),
            "sheet": job("sheets", {"suggestions": True}),
            "password_link": urlsplit(password_link(find_or_add_user("new"))).path,
            "reset_link": urlsplit(
                make_password_link(Person(project, "ida").member, by=admin.member)
            ).path,
            "join_link": urlsplit(join_link).path,
            "setup_link": urlsplit(invite(None, "admin", by=None)[1]).path,
        }
        self.bodies = bodies(self.things)

    def path(self, row, slug="movies"):
        return row.replace("~", f"/api/projects/{slug}").format(**self.things)

    def call(self, caller, method, row, slug="movies"):
        """The status, and everything that the answer holds."""
        body = next((body for end, body in self.bodies.items() if row.endswith(end)), {})
        path = self.path(row, slug)
        if isinstance(caller, Person) and not path.startswith("/api/"):
            caller.force_login(caller.user)
        send = getattr(caller, method.lower())
        response = send(path) if method == "GET" else send(path, body)
        caller.cookies.clear()
        to_sign_in = response.get("Location", "").startswith("/signin?next=")
        return 401 if to_sign_in else response.status_code, unzipped(response.getvalue())

    def try_out(self, *call):
        with undone():
            return self.call(*call)


def add_model(project):
    scores = scores_to_json(score([]))
    report = Report(scores, "src-gat", "none", "chain", None, "cpu", 0, 1, 1, 1, 1, []).to_json()
    for part in "model", "labels":
        default_storage.save(f"models/first/{part}/file", ContentFile(b""))
    facts = {"labels": 1, "hours": 0, "held_out_scenes": False, "breakdown": breakdown([], 1)}
    return ModelVersion.objects.create(
        project=project, version=1, folder="models/first", schema_version=1, report=report, **facts
    )


def unzipped(data):
    if not is_zipfile(io.BytesIO(data)):
        return data
    with ZipFile(io.BytesIO(data)) as archive:
        return b"".join(unzipped(archive.read(name)) for name in archive.namelist())


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def world(project, admin, run_jobs, settings, tmp_path):
    settings.MEDIA_ROOT, settings.EMAIL_HOST = tmp_path, "127.0.0.1"
    return World(project, admin, run_jobs)


@pytest.fixture
def outsider(db):
    return Person(create_project("other", by=None), "olga", "admin")


def routes():
    """Each route's pattern, with a method for the API's and None for a page."""
    for entry in get_resolver().url_patterns:
        for route in getattr(entry, "url_patterns", [entry]):
            view = getattr(route.callback, "cls", None)
            methods = [name.upper() for name in METHODS if hasattr(view, name)] or [None]
            yield from ((str(route.pattern), method) for method in methods)


def test_the_table_knows_every_route(world):
    known = {(resolve(path).route, None) for path in OFF_BY_DEFAULT}
    for _, method, row in ROWS:
        found = resolve(world.path(row).partition("?")[0])
        known.add((found.route, method if hasattr(found.func, "cls") else None))
    assert set(routes()) == known, "Bring tests/annotator/routes.py up to date."


def test_each_route_lets_in_whom_it_should(world, project, admin, ann, cy, outsider):
    removed = Person(project, "rex", "admin")
    remove_member(removed.member, by=None)
    callers = {
        "a stranger": (APIClient(), {ANYONE}),
        "a removed admin": (removed, {ANYONE, SIGNED_IN}),
        "another project's admin": (outsider, {ANYONE, SIGNED_IN, ANY_ADMIN}),
        "an annotator": (ann, {ANYONE, SIGNED_IN, ANNOTATOR}),
        "an adjudicator": (cy, {ANYONE, SIGNED_IN, ANNOTATOR, ADJUDICATOR}),
        "the owner": (world.zoe, {ANYONE, SIGNED_IN, ANNOTATOR, OWNER}),
        "an admin": (admin, {ANYONE, SIGNED_IN, ANY_ADMIN, ANNOTATOR, ADJUDICATOR, ADMIN}),
    }
    wrong = []
    for name, (caller, allowed) in callers.items():
        for least, method, row in ROWS:
            status, _ = world.try_out(caller, method, row)
            # Whoever is outside the project is not told that it exists.
            told = least == ANY_ADMIN or (least in (ADJUDICATOR, ADMIN) and ANNOTATOR in allowed)
            refusal = 401 if SIGNED_IN not in allowed else 403 if told else 404
            let_in = status < 400 or status in (400, 409, 415)
            if not (let_in if least in allowed else status == refusal):
                wrong.append(f"{method} {row} gave {name} {status}")
        wrong += [path for path in OFF_BY_DEFAULT if caller.get(path).status_code != 404]
    assert not wrong, "\n".join(wrong)


def test_an_id_is_no_use_under_another_project(world, outsider):
    in_body = ("~/sheets", "~/release-comparisons", "~/practice/sentences", "~/sentences/")
    tried = {
        (method, row): world.try_out(outsider, method, row, "other")[0]
        for _, method, row in ROWS
        if row.startswith("~") and "?" not in row
        if "{" in row or (method == "POST" and row.startswith(in_body))
    }
    assert len(tried) > 30
    assert {row: status for row, status in tried.items() if status not in (400, 404)} == {}


def test_no_route_shows_an_answer_early(world, admin, ann, cy):
    for caller in ann, cy, admin:
        shown = [row for _, *row in ROWS if SHOWN.search(world.try_out(caller, *row)[1])]
        assert shown == [], caller.user

    # The search does find the answer, for those who may see it.
    assert SHOWN.search(world.call(world.zoe, "GET", "/api/assignments/{assignment}")[1])
    world.call(admin, "POST", "~/sentences/{waiting}/reveal")
    assert b"ZEBRA" in world.call(admin, "GET", "~/flags")[1]
    assert admin.next() is None and ann.next()


def test_no_list_or_figure_depends_on_an_answer_that_is_still_blind(world, admin, ann):
    def everything():
        rows = [row for _, method, row in ROWS if method == "GET" and row.startswith("~")]
        return {(n, row): world.try_out(c, "GET", row) for n, c in callers for row in rows}

    callers = [("ann", ann), ("admin", admin)]
    before = everything()
    assert Annotation.objects.update(events=[], note="") == 1
    assert PilotAnswer.objects.update(events=[]) == 1
    assert [key for key, answer in everything().items() if answer != before[key]] == []


def openapi_path(route):
    return "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route)


def test_every_answer_is_as_openapi_describes_it(world, admin, ann):
    served = APIClient().get("/api/openapi.json").content
    document = json.loads(served)
    assert document["openapi"].startswith("3.1")
    checked, wrong = set(), []
    for caller in admin, ann, world.zoe:
        for _, method, row in ROWS:
            path = openapi_path(resolve(world.path(row).partition("?")[0]).route)
            if path not in document["paths"] or path.endswith("openapi.json"):
                continue
            status, body = world.try_out(caller, method, row)
            answers = document["paths"][path][method.lower()]["responses"]
            content = answers["4XX" if status >= 400 else str(status)].get("content", {})
            if described := content.get("application/json"):
                schema = {**described["schema"], "components": document["components"]}
                errors = Draft202012Validator(schema).iter_errors(json.loads(body))
                wrong += [f"{method} {row}: {e.json_path}: {e.message}" for e in errors]
                checked |= {(method, path)} if status < 400 else set()
    assert not wrong, "\n".join(wrong)
    assert len(checked) > 50


def test_openapi_describes_every_call_without_a_warning(db):
    GENERATOR_STATS.reset()
    document = SchemaGenerator().get_schema(public=True)
    assert not GENERATOR_STATS
    validate_schema(document)
    described = {
        (path, method.upper()): call
        for path, calls in document["paths"].items()
        for method, call in calls.items()
    }
    assert set(described) == {(openapi_path(route), method) for route, method in routes() if method}
    assert [key for key, call in described.items() if not call["description"].split("\n")[0]] == []


def test_openapi_marks_the_calls_that_are_a_promise_to_scripts(client):
    paths = client.get("/api/openapi.json").json()["paths"]
    marks = {
        (m.upper(), path): paths[path][m]["x-stability"] for path in paths for m in paths[path]
    }
    assert {call for call, mark in marks.items() if mark == "stable"} == STABLE_CALLS
    assert marks["POST", "/api/assignments/{id}/submit"] == "stable"
    assert marks["GET", "/api/projects/{slug}/dashboard"] == "pages"
