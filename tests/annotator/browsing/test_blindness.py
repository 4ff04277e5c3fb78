"""A labels and comments ZEBRA. Nothing shows either to B, an admin, until B has answered."""

import json
import re

import pytest

from annotator.browsing import urls as browsing
from annotator.labelling.rounds import send_back
from annotator.quality import urls as quality
from extraction.schema import movie_schema
from tests.annotator.scenes import both_answer
from tests.support import EXAMPLE, SHOOTS, add_sentences, event, suggest

ROUTES = [route for app in (browsing, quality) for route in app.urlpatterns]
OTHER = event(EXAMPLE, "Fight", "picks")


def address(route, **ids):
    path = str(route.pattern).replace("<slug:slug>", "movies")
    return "/" + re.sub(r"(\w+)/<int:id>", lambda m: f"{m[1]}/{ids.get(m[1], 0)}", path)


def everything(reader, sentence, person):
    """Every GET of the two apps, with each filter that could tell something."""
    ids = {"sentences": sentence.pk, "films": sentence.film_id, "people": person.user.pk}
    paths = [address(r, **ids) for r in ROUTES if hasattr(r.callback.view_class, "get")]
    paths = [f"{path}?type=csv" if path.endswith("/sheet") else path for path in paths]
    for query in (f"type={SHOOTS['type']}", "role=Weapon", "no_event=true", "q=ZEBRA"):
        paths += [f"{reader.base}/sentences?{query}", f"{reader.base}/films/{ids['films']}?{query}"]
    paths.append(f"{reader.base}/sentences?person={ids['people']}")
    return {path: b"".join(reader.get(path)).decode() for path in paths}


def leaks(pages):
    # The balance lists every name of the schema with its count, and a film's page every type.
    secret = r'ZEBRA|"(Exchange of Fire|Weapon)"(?!,"count":0})'
    every_type = json.dumps(list(movie_schema().event_types), separators=(",", ":"))
    return [path for path, text in pages.items() if re.search(secret, text.replace(every_type, ""))]


def finds(pages):
    return [path for path, content in pages.items() if "sentences?" in path and EXAMPLE in content]


def label_and_comment(person):
    assignment = person.answer(SHOOTS, note="ZEBRA", seconds=9)
    person.post(f"/api/assignments/{assignment['id']}/flag", {"comment": "ZEBRA"})
    return assignment


def test_a_first_answer_shows_nowhere(project, admin, ann, run_jobs):
    [sentence] = add_sentences(project, EXAMPLE)
    suggest(sentence, SHOOTS)
    assignment = label_and_comment(ann)
    pages = everything(admin, sentence, ann)
    assert leaks(pages) == finds(pages) == []
    job = admin.post(f"{admin.base}/sheets", {"format": "csv"}).json()
    run_jobs()
    sheet = b"".join(admin.get(f"{admin.base}/sheets/{job['id']}").streaming_content)
    assert len(sheet.splitlines()) == 1

    # Whatever the answer is, each page reads the same. Only the hours grow, by the correction's.
    ann.submit(assignment, OTHER, seconds=9)
    changed = [p for p, text in everything(admin, sentence, ann).items() if text != pages[p]]
    assert changed == [f"{admin.base}/hours", f"{admin.base}/hours/sheet?type=csv"]

    admin.answer(SHOOTS)
    assert f"{admin.base}/flags" in leaks(everything(admin, sentence, ann))


def test_a_label_that_was_sent_back_shows_nowhere(project, admin, ann, bo):
    [sentence] = add_sentences(project, EXAMPLE)
    label_and_comment(ann)
    bo.answer(SHOOTS)
    send_back(project, [sentence.pk], by=None, reason="ZEBRA")
    pages = everything(admin, sentence, ann)
    assert leaks(pages) == finds(pages) == []
    assert admin.next()["sentence"]["id"] == sentence.pk

    admin.post(f"{admin.base}/sentences/{sentence.pk}/reveal")
    pages = everything(admin, sentence, ann)
    assert len(finds(pages)) == 3
    for path in ("flags", "sentences", "dashboard/balance", "quality/agreement/parts"):
        assert f"{admin.base}/{path}" in leaks(pages)
    assert admin.next() is None


@pytest.mark.parametrize("page", ["sentences", "sentences/{s.pk}", "films/{s.film_id}"])
def test_whoever_saw_a_label_is_not_given_its_next_round(project, admin, ann, bo, cy, page):
    sentence = both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
    admin.get(f"{admin.base}/{page.format(s=sentence)}")
    send_back(project, [sentence.pk], by=None)
    assert admin.next() is None
    assert cy.next()


def test_only_practice_is_open_to_others_than_admins(cy):
    allowed = [
        (method, address(route))
        for route in ROUTES
        for method in ("get", "post", "put", "patch", "delete")
        if hasattr(route.callback.view_class, method)
        and getattr(cy, method)(address(route)).status_code != 403
    ]
    assert allowed == [("get", f"{cy.base}/practice"), ("post", f"{cy.base}/practice")]
