"""A write never replaces newer work, and never lands on another sentence."""

import pytest

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Assignment
from tests.support import EXAMPLE, SHOOTS, add_sentences, event

FIGHT = event(EXAMPLE, "Fight", "shoots", Attacker="Peter")


@pytest.fixture
def held(project, ann):
    add_sentences(project, EXAMPLE)
    return ann.next()


def url(assignment, action=""):
    return f"/api/assignments/{assignment['id']}/{action}".rstrip("/")


def refused(response, code):
    assert (response.status_code, response.json().get("code")) == (409, code), response.content
    return response.json()


def change_schema(admin, **change):
    response = admin.post(f"{admin.base}/schema/changes", change)
    assert response.status_code < 300, response.content


def test_a_second_tab_cannot_replace_an_answer_that_it_has_not_seen(ann, held):
    assert ann.submit(held, SHOOTS, revision=0, key="one").json()["revision"] == 1
    current = refused(ann.submit(held, revision=0, key="two"), "stale")["current"]
    assert (current["answer"]["events"], current["last_key"]) == ([SHOOTS], "one")
    assert Annotation.objects.count() == 1
    assert ann.submit(held, revision=current["revision"], key="two").json()["revision"] == 2


def test_a_second_tab_cannot_replace_a_verdict(project, ann):
    add_sentences(project, EXAMPLE, screened=True)
    held = ann.next("filter")
    ann.submit(held, verdict="keep", revision=0)
    refused(ann.submit(held, verdict="no_event", revision=0), "stale")
    assert Sentence.objects.get().stage == "annotate"


def test_the_same_answer_from_a_second_tab_is_harmless(ann, held):
    first = ann.submit(held, SHOOTS, revision=0, key="one").json()
    assert ann.submit(held, SHOOTS, revision=0, key="two").json() == first


def test_an_older_answer_that_arrives_last_does_not_win(ann, held):
    ann.submit(held, SHOOTS, revision=0, key="older")
    ann.submit(held, FIGHT, revision=1, key="newer")
    current = refused(ann.submit(held, SHOOTS, revision=0, key="older"), "stale")["current"]
    assert current["answer"]["events"] == [FIGHT]


@pytest.mark.parametrize("action", ["draft", "skip", "submit"])
def test_a_write_whose_reply_was_lost_can_be_sent_again(ann, held, action):
    send = ann.put if action == "draft" else ann.post
    body = {"events": [SHOOTS], "revision": 0, "key": "once", "token": held["token"]}
    assert [send(url(held, action), body).json()["revision"] for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("action", ["draft", "skip", "submit", "resume"])
def test_no_write_replaces_a_newer_draft(ann, held, action):
    state = {"taken": [3, "é\x00"], "b": 1.5, "a": None}
    newer = {"events": [SHOOTS], "note": "Why ", "state": state, "revision": 0}
    ann.put(url(held, "draft"), newer)
    send = ann.put if action == "draft" else ann.post
    now = refused(send(url(held, action), {"events": [], "revision": 0}), "stale")["current"]
    assert (now["draft"], now["draft_note"], now["draft_state"]) == ([SHOOTS], "Why ", state)
    assert (now["state"], now["revision"]) == ("leased", 1)


def test_a_drafts_state_has_a_limit(ann, held):
    response = ann.put(url(held, "draft"), {"events": [], "state": "x" * 200_000})
    assert (response.status_code, "200,000" in response.json()["detail"]) == (400, True)


def test_an_unsaved_correction_is_kept_apart_from_the_answer(ann, bo, held):
    ann.submit(held, SHOOTS, revision=0)
    ann.put(url(held, "draft"), {"events": [FIGHT], "revision": 1})
    now = ann.get(url(held)).json()
    assert (now["answer"]["events"], now["draft"]) == ([SHOOTS], [FIGHT])
    ann.submit(held, SHOOTS, revision=2)
    assert ann.get(url(held)).json()["draft"] is None
    bo.answer(SHOOTS)
    refused(ann.put(url(held, "draft"), {"events": [FIGHT], "revision": 3}), "too_late")


@pytest.mark.parametrize("action", ["draft", "skip", "submit", "resume"])
def test_a_write_for_another_sentence_is_refused(project, ann, held, action):
    [other] = add_sentences(project, "Peter drops the rifle and then shoots Ruth.")
    Assignment.objects.update(sentence=other)  # as if the id had been given out again
    send = ann.put if action == "draft" else ann.post
    response = send(url(held, action), {"events": [], "token": held["token"]})
    assert refused(response, "wrong_sentence")["current"] is None
    assert (Assignment.objects.get().revision, Annotation.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("change", "gone", "left"),
    [
        ({"action": "retire_type", "name": "Exchange of Fire"}, "Exchange of Fire", []),
        (
            {"action": "retire_role", "name": "Weapon"},
            "Weapon",
            [{**SHOOTS, "arguments": SHOOTS["arguments"][:2]}],
        ),
    ],
)
def test_marks_of_a_retired_name_are_never_dropped_in_silence(admin, ann, held, change, gone, left):
    change_schema(admin, **change)
    marks = {"events": [SHOOTS], "schema_version": held["schema_version"]}
    ann.put(url(held, "draft"), marks)
    told = refused(ann.post(url(held, "submit"), marks), "schema_changed")
    assert (told["retired"], told["events"], gone in told["detail"]) == ([gone], left, True)
    assert (told["current"]["retired"], told["current"]["draft"]) == ([gone], left)
    assert not Annotation.objects.exists()
    assert ann.submit(held, *left).status_code == 200


def test_a_retry_is_harmless_after_its_type_was_retired(admin, ann, held):
    first = ann.submit(held, SHOOTS, key="once", schema_version=1).json()
    change_schema(admin, action="retire_type", name="Exchange of Fire")
    assert ann.submit(held, SHOOTS, key="once", schema_version=1).json() == first


@pytest.mark.parametrize(
    "marked",
    [
        {**SHOOTS, "polarity": "negated"},
        {**SHOOTS, "trigger": {**SHOOTS["trigger"], "polarity": 1}},
        {**SHOOTS, "arguments": [{**SHOOTS["arguments"][0], "polarity": 1}]},
    ],
)
def test_an_unknown_key_in_an_event_is_refused_by_name(ann, held, marked):
    for response in (ann.submit(held, marked), ann.put(url(held, "draft"), {"events": [marked]})):
        assert (response.status_code, "polarity" in response.json()["detail"]) == (400, True)


def test_a_small_request_cannot_mark_a_huge_amount_of_text(project, ann):
    add_sentences(project, "a" * 20_000)
    arguments = [{"role": "Victim", "start": n, "end": 20_000} for n in range(20)]
    events = [
        {"type": "Fight", "trigger": {"start": n, "end": n + 1}, "arguments": arguments}
        for n in range(200)
    ]
    response = ann.submit(ann.next(), *events)
    assert (response.status_code, "200,000" in response.json()["detail"]) == (400, True)
