import random
from itertools import combinations

import pytest

from annotator.corpus.models import Sentence
from annotator.labelling.models import Assignment, Label
from annotator.labelling.stages import retire
from annotator.quality.pilots.models import PilotAnswer
from extraction.events import events_from_json
from extraction.quality.panels import pair_agreements, readings_of
from extraction.scoring import score
from tests.annotator.scenes import HALF
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences

TEXTS = [f"{EXAMPLE} Take {n}." for n in range(3)]


class Run:
    """A pilot, as its admin calls it."""

    def __init__(self, admin, **body):
        response = admin.post(f"{admin.base}/pilots", {"name": "First", **body})
        assert response.status_code == 201, response.content
        self.admin, self.url = admin, f"{admin.base}/pilots/{response.json()['id']}"

    def results(self):
        return self.admin.get(self.url).json()

    def cases(self):
        self.admin.post(f"{self.url}/reveal")
        return self.results()["cases"]

    def settle(self, case, *events, **more):
        body = {"events": list(events), "revision": case["revision"], **more}
        return self.admin.put(f"{self.url}/sentences/{case['id']}", body)


def waiting(person):
    return person.get(f"{person.base}/pilots/work").json()["sentences"]


def send(person, item, *events):
    return person.post(f"{person.base}/pilots/work/{item['id']}", {"events": list(events)})


def answer_all(person, *answers):
    for item, events in zip(waiting(person), answers, strict=True):
        assert send(person, item, *events).json() == {"counts": True}


@pytest.fixture
def sentences(project):
    project.templates.all().delete()
    return add_sentences(project, *TEXTS)


@pytest.fixture
def run(admin, ann, bo, cy, sentences):
    run = Run(admin, sentences=[each.pk for each in sentences])
    answer_all(ann, [SHOOTS], [SHOOTS], [SHOOTS])
    answer_all(bo, [SHOOTS], [HALF], [])
    answer_all(cy, [SHOOTS], [SHOOTS], [HALF])
    return run


def test_everyone_answers_outside_the_slots_and_the_admin_gets_the_ranking(run, admin, ann):
    assert not Assignment.objects.exists() and not waiting(ann) and ann.next()
    sealed = run.results()
    assert (sealed["sealed"], sealed["cases"], sealed["pairs"]) == (3, [], [])
    assert sealed["answers"] == {"ann": 3, "bo": 3, "cy": 3}
    assert len(waiting(admin)) == 3

    cases = run.cases()
    assert [case["text"] for case in cases] == TEXTS[::-1]
    assert [reading["people"] for reading in cases[1]["readings"]] == [["ann", "cy"], ["bo"]]
    pairs = {(p["first"], p["second"]): p for p in run.results()["pairs"]}
    assert [pairs[key]["same"] for key in combinations(["ann", "bo", "cy"], 2)] == [1, 2, 1]
    assert pairs["ann", "bo"]["triggers"]["value"] == pytest.approx(4 / 5)
    assert waiting(admin) == [] and admin.next() is None


def test_an_answer_is_kept_once_and_counts_only_if_it_was_blind(admin, ann, sentences):
    run = Run(admin, size=3)
    first, second, _ = waiting(ann)
    assert [send(ann, first, SHOOTS).status_code for _ in range(2)] == [200, 200]
    assert send(ann, first).status_code == 409
    admin.patch(run.url, {"is_open": False})
    assert waiting(ann) == [] and send(ann, second).json() == {"counts": True}
    run.cases()
    assert send(admin, first).json() == {"counts": False}
    assert run.results()["answers"] == {"ann": 2} and PilotAnswer.objects.count() == 3


def test_settling_makes_a_label_a_precedent_and_practice(run, project, admin, bo):
    case = run.cases()[0]
    everything = {"note": "The pistol is the weapon.", "precedent": True, "practice": True}
    for _ in range(2):
        assert run.settle(case, SHOOTS, **everything).json() == {"obstacle": ""}
    label = Label.objects.get()
    assert (label.source, label.sentence.stage) == ("pilot", "accepted")
    assert project.precedents.get().note == project.practice_sentences.get().note
    assert bo.get(f"{bo.base}/practice").json()["sentence"]["text"] == case["text"]
    assert admin.get(f"{admin.base}/sentences/{label.pk}").status_code == 200

    assert run.settle(case, HALF).status_code == 409  # a second tab
    assert run.settle(run.cases()[0], HALF).status_code == 200
    assert Label.objects.get().source == "corrected"
    assert admin.post(f"{admin.base}/corrections/{project.corrections.get().pk}/undo").json()
    assert Label.objects.get().source == "pilot"


def test_the_card_says_what_a_pilot_labelled(run, admin, run_jobs, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    run.settle(run.cases()[0], SHOOTS)
    admin.post(f"{admin.base}/releases", {"name": "first"})
    assert {job.error for job in run_jobs()} == {""}
    card = admin.get(f"{admin.base}/releases/first/card").getvalue().decode()
    assert "in a pilot" in card and "People who labelled: 4." in card
    assert "No annotator of these sentences saw a suggestion" in card


def test_settling_takes_nothing_from_the_queues_and_needs_two_other_people(
    admin, ann, bo, sentences
):
    run = Run(admin, sentences=[each.pk for each in sentences])
    answer_all(ann, [], [], [])
    answer_all(admin, [], [], [])
    assert "Fewer than two" in run.settle(run.cases()[0]).json()["obstacle"]
    held = bo.next()
    case = next(case for case in run.cases() if case["sentence"] == held["sentence"]["id"])
    assert run.settle(case, SHOOTS, practice=True).status_code == 409
    assert "in the queues" in run.settle(case, SHOOTS).json()["obstacle"]
    assert not Label.objects.exists() and bo.submit(held).status_code == 200


def test_dev_and_test_text_is_never_used(project, admin, ann, sentences):
    [dev] = add_sentences(project, TEXTS[0], film="dev", split="dev")
    for body in {"sentences": [dev.pk]}, {"sentences": [sentences[0].pk]}, {"size": 3}:
        assert admin.post(f"{admin.base}/pilots", {"name": "No", **body}).status_code in (400, 409)
    run = Run(admin, size=2)
    cases = run.cases()
    add_sentences(project, cases[0]["text"], film="test", split="test")
    assert [item["text"] for item in waiting(ann)] == [cases[1]["text"]]
    assert run.results()["withdrawn"] == 1 and run.settle(cases[0]).status_code == 409


def test_nobody_is_given_what_they_have_seen_or_a_film_that_is_not_theirs(
    project, admin, ann, bo, cy, sentences
):
    accept(sentences[0], SHOOTS)
    admin.post(f"{admin.base}/practice/sentences", {"sentences": [sentences[0].pk]})
    ann.post(f"{ann.base}/practice", {"sentence": sentences[0].pk, "events": []})
    Run(admin, sentences=[each.pk for each in sentences])
    people = {"people": [ann.user.pk, bo.user.pk]}
    admin.put(f"{admin.base}/films/{sentences[0].film_id}/priority", people)
    assert [len(waiting(person)) for person in (ann, bo, cy)] == [2, 3, 0]


def test_answers_outlast_their_sentence_and_a_renamed_type(run, admin, sentences):
    retire([sentences[0].pk])
    rename = {"action": "rename_type", "name": SHOOTS["type"], "to": "Gunfire"}
    admin.post(f"{admin.base}/schema/changes", rename)
    assert Sentence.objects.count() == 2 and PilotAnswer.objects.count() == 9
    assert run.cases()[1]["readings"][0]["events"][0]["type"] == "Gunfire"


def test_a_script_is_not_deleted_once_a_pilot_has_answers_in_it(project, run, admin, sentences):
    [unanswered] = add_sentences(project, "Rex waits.")
    Run(admin, name="Second", sentences=[unanswered.pk])
    deleted = [
        admin.delete(f"{admin.base}/scripts/{s.script_id}") for s in (sentences[0], unanswered)
    ]
    assert [response.status_code for response in deleted] == [409, 204]


def test_each_pairs_agreement_is_the_scorers():
    rng, people = random.Random(0), "abcde"
    choices = [events_from_json(each) for each in ([], [SHOOTS], [HALF])]
    sheet = [{p: rng.choice(choices) for p in people if rng.random() < 0.8} for _ in range(40)]
    pairs = pair_agreements(readings_of(row.items()) for row in sheet)
    assert len(pairs) == 10
    for pair in pairs:
        a, b = pair["first"], pair["second"]
        both = [(row[a], row[b]) for row in sheet if a in row and b in row]
        assert (pair["sentences"], pair["same"]) == (len(both), sum(x == y for x, y in both))
        assert pair["arguments"]["value"] == pytest.approx(score(both)["argument_cls"].f1)


def test_a_sentence_s_history_has_its_pilot_answers_once_they_are_revealed(run, admin, sentences):
    url = f"{admin.base}/sentences/{sentences[1].pk}"
    assert (admin.get(url).json()["sealed"], admin.get(url).json()["entries"]) == (True, [])
    admin.post(f"{url}/reveal")
    said = [
        (e["kind"], e["person"], e["events"], e["tags"]) for e in admin.get(url).json()["entries"]
    ]
    answers = {"ann": SHOOTS, "bo": HALF, "cy": SHOOTS}
    assert said == [("pilot", name, [each], ["First"]) for name, each in answers.items()]
