import pytest

from annotator.labelling.guidance.precedents import make_precedent
from annotator.labelling.models import Assignment
from extraction.events import events_from_json
from tests.annotator.words import correct
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, event, span, suggest

SHOT = "Mia shot the lock."


def make(person, sentence, note="Firing counts, hit or miss.", **more):
    return person.put(f"{person.base}/precedents/{sentence.pk}", {"note": note, **more})


def found(person, query=""):
    return person.get(f"{person.base}/precedents?{query}").json()["precedents"]


def offered(person, held, words="shot"):
    url = f"/api/assignments/{held['id']}/precedents"
    reply = person.post(url, span(held["sentence"]["text"], words)).json()
    return [each["text"] for each in reply["precedents"]]


@pytest.fixture
def settled(project, cy):
    project.templates.all().delete()
    [sentence] = add_sentences(project, EXAMPLE, film="first")
    accept(sentence, SHOOTS)
    assert make(cy, sentence).status_code == 204
    return sentence


def test_search_takes_any_form_of_a_word_in_the_sentence_or_note(settled, ann):
    for query in "q=SHOOTING", "q=fired+pistols", "type=Exchange+of+Fire":
        assert [each["events"] for each in found(ann, query)] == [[SHOOTS]], query
    assert found(ann, "q=shoot+rifle") == found(ann, "type=Death") == []


def test_only_a_settled_training_sentence_can_be_one(project, settled, cy):
    [waiting, twin] = add_sentences(project, SHOT, "It rains.")
    [dev, _] = add_sentences(project, "Rex runs.", "It rains.", film="dev", split="dev")
    accept(dev), accept(twin)
    assert [make(cy, each).status_code for each in (waiting, dev, twin)] == [409] * 3


def test_a_stale_note_is_refused(settled, admin, cy):
    [seen] = found(admin)
    assert make(cy, settled, "Mine.", revision=seen["revision"]).status_code == 204
    for revision in seen["revision"], "new":
        assert make(admin, settled, "No, mine.", revision=revision).status_code == 409


def test_it_follows_its_label_and_the_schema(settled, admin, ann):
    death = event(EXAMPLE, "Death", "shoots")
    correct(admin, {"action": "edit", "sentence": settled.pk, "events": [death]})
    rename = {"action": "rename_type", "name": "Death", "to": "Dying"}
    admin.post(f"{admin.base}/schema/changes", rename)
    assert found(ann)[0]["events"] == [{**death, "type": "Dying"}]


@pytest.mark.parametrize("how", ["twin", "sent back", "archived"])
def test_it_is_withheld_once_it_may_not_be_shown(project, settled, admin, ann, how):
    add_sentences(project, SHOT)
    held = ann.next()
    if how == "twin":
        add_sentences(project, EXAMPLE, film="test", split="test")
    elif how == "sent back":
        admin.post(f"{admin.base}/sentences/send-back", {"sentences": [settled.pk]})
    else:
        admin.patch(f"{admin.base}/scripts/{settled.script_id}", {"archived": True})
    assert found(ann) == offered(ann, held) == []
    withheld = admin.get(f"{admin.base}/precedents").json()["withheld"]
    assert withheld == [{"id": settled.pk, "text": EXAMPLE}]


def test_an_answer_from_outside_the_queues_keeps_the_slots_blind(project, admin, ann, bo):
    project.templates.all().delete()
    [sentence] = add_sentences(project, EXAMPLE)
    held = ann.next()
    make_precedent(sentence.pk, "He shoots.", by=admin.member, events=events_from_json([SHOOTS]))
    assert found(ann) == offered(ann, held, "shoots") == []
    assert ann.next()["id"] == held["id"]
    assert found(bo)[0]["events"] == [SHOOTS]
    assert bo.next() is None and admin.next() is None


def test_it_is_withheld_when_its_film_moves_to_dev(project, admin, ann):
    [sentence] = add_sentences(project, EXAMPLE)
    make_precedent(sentence.pk, "No event.", by=admin.member, events=())
    assert found(ann)[0]["events"] == []
    moved = admin.patch(f"{admin.base}/scripts/films/{sentence.film_id}", {"split": "dev"})
    assert moved.status_code < 300
    assert found(ann) == []


def test_one_of_the_two_annotators_is_offered_it_and_that_is_recorded(
    project, settled, admin, ann, bo
):
    [sentence] = add_sentences(project, SHOT)
    hers, his = ann.next(), bo.next()
    assert offered(bo, his, "lock") == []
    assert offered(ann, hers) == offered(ann, hers) == [EXAMPLE]
    assert offered(bo, his) == []
    ann.submit(hers), bo.submit(his)
    recorded = Assignment.objects.order_by("pk").values_list("assisted", "suggestion_source")
    assert list(recorded) == [(True, "precedent"), (False, "")]
    entries = admin.get(f"{admin.base}/sentences/{sentence.pk}").json()["entries"]
    assert [e["precedents"] for e in entries if e["kind"] == "annotate"] == [[settled.pk], []]

    admin.post(f"{admin.base}/sentences/send-back", {"sentences": [settled.pk]})
    assert ann.next() is None and bo.next()


def test_it_goes_to_the_slot_that_has_the_suggestion(project, settled, ann, bo):
    suggest(*add_sentences(project, SHOT))
    hers, his = ann.next(), bo.next()
    assert (offered(bo, his), offered(ann, hers)) == ([], [EXAMPLE])
    assert Assignment.objects.get(pk=hers["id"]).suggestion_source == "model"


def test_nobody_is_offered_one_in_dev_or_test(project, settled, admin, ann, bo, cy):
    admin.patch(admin.base, {"both_see_suggestions": True})
    add_sentences(project, SHOT, film="dev", split="dev")
    assert offered(ann, ann.next()) == []
    ann.answer(), bo.answer(event(SHOT, "Death", "shot"))
    assert offered(cy, cy.next("adjudicate")) == []


def test_a_word_that_a_precedent_only_happens_to_have_brings_no_offer(project, settled, ann):
    add_sentences(project, "Rex picked a fight.")
    assert offered(ann, ann.next(), "picked") == []
    assert not Assignment.objects.get().assisted
