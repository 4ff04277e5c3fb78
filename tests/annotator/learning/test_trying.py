import pytest

from annotator.core import files
from annotator.jobs.lifecycle import report_in
from annotator.jobs.processes import start_child, stop_child
from annotator.labelling.models import Seen, Sighting
from annotator.learning.models import Question
from annotator.learning.trying import answering, asking
from tests.support import add_sentences

FIGHT = "Mia hits Rex."


def ask(admin, *texts):
    return admin.post(f"{admin.base}/predict", {"texts": list(texts)})


def test_the_live_model_stays_loaded_and_answers_in_todays_names(
    project, admin, answerer, install, monkeypatch
):
    assert "no model yet" in ask(admin, FIGHT).json()["detail"]
    install()
    loads, load = [], answering.open_predictor
    monkeypatch.setattr(answering, "open_predictor", lambda *a: loads.append(1) or load(*a))
    assert ask(admin).json() == []
    fight, empty = ask(admin, FIGHT, "").json()
    [event] = fight["events"]
    assert (fight["id"], fight["text"], fight["model"], empty["events"]) == ("1", FIGHT, 1, [])
    assert (event["type"], event["trigger"]["text"]) == ("Fight", "hits") and event["confidence"]

    rename = {"action": "rename_type", "name": "Fight", "to": "Brawl"}
    admin.post(f"{admin.base}/schema/changes", rename)
    assert ask(admin, FIGHT).json()[0]["events"][0]["type"] == "Brawl" and len(loads) == 1
    install()
    assert ask(admin, FIGHT).json()[0]["model"] == 2 and not Question.objects.exists()
    files.remove_folder(install().folder)
    assert "missing from the installation's storage" in ask(admin, FIGHT).json()["detail"]


def test_asking_counts_as_seeing_a_suggestion(project, admin, answerer, install):
    install()
    add_sentences(project, FIGHT, film="held out", split="dev")
    held = admin.next()
    assert ask(admin, f"Zoe waits.  {FIGHT}\n").status_code == 200
    assert admin.submit(held).status_code == 409 and admin.next() is None


@pytest.mark.parametrize("texts", ["one", [None], ["\0"], ["a"] * 201, ["a" * 20_000] * 3])
def test_bad_texts_are_refused_at_once(admin, install, texts):
    install()
    assert admin.post(f"{admin.base}/predict", {"texts": texts}).status_code == 400


def test_without_a_worker_it_says_so_and_counts_nothing(admin, install, monkeypatch):
    install()
    monkeypatch.setattr(asking, "SHORT_WAIT_SECONDS", 0)
    response = ask(admin, FIGHT)
    assert response.status_code == 503 and "No model worker" in response.json()["detail"]
    assert not Question.objects.exists() and not Sighting.objects.filter(seen=Seen.SUGGESTION)


def test_another_process_answers(shared_database, admin, install):
    install()
    report_in("model@elsewhere", "model", "CPU")
    child = start_child("annotator.learning.trying.process")
    try:
        assert ask(admin, FIGHT).json()[0]["events"][0]["type"] == "Fight"
    finally:
        stop_child(child, 5)
    assert child.returncode == 0
