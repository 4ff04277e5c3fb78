import pytest
from django.db import IntegrityError, transaction

from annotator.administration.projects import change_settings
from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Assignment, Label, Pair, PastLabel
from annotator.labelling.rounds import queue_audit, send_back, set_aside
from annotator.labelling.stuck import stuck_sentences
from tests.support import EXAMPLE, SHOOTS, Person, accept, add_sentences, event, with_words

FIGHT = event(EXAMPLE, "Fight", "shoots", Attacker="Peter")


@pytest.fixture
def sentence(project):
    return add_sentences(project, EXAMPLE)[0]


def stage(sentence):
    return Sentence.objects.get(pk=sentence.pk).stage


def label(sentence):
    return with_words(Label.objects.get(sentence=sentence).events, sentence.text)


def test_equal_answers_are_accepted_whatever_their_order(sentence, ann, bo):
    ann.answer(SHOOTS, FIGHT)
    assert ann.next() is None
    assert not Label.objects.exists()
    bo.answer(FIGHT, {**SHOOTS, "arguments": SHOOTS["arguments"][::-1], "confidence": 0.5})
    assert stage(sentence) == "accepted"
    assert sorted(label(sentence), key=lambda e: e["type"]) == [SHOOTS, FIGHT]


def test_no_event_is_an_answer(sentence, ann, bo):
    ann.answer()
    bo.answer()
    assert label(sentence) == []


def test_a_third_person_settles_a_difference(sentence, ann, bo, cy):
    ann.answer(SHOOTS)
    bo.answer()
    assert ann.next("adjudicate") is bo.next("adjudicate") is cy.next() is None
    assignment = cy.next("adjudicate")
    assert sorted(assignment["answers"], key=len) == [[], [SHOOTS]]
    cy.submit(assignment, SHOOTS, note="A gun is fired.")
    assert label(sentence) == [SHOOTS]
    assert ann.get(f"{ann.base}/overruled").json() == []
    [seen] = bo.get(f"{bo.base}/overruled").json()
    assert (seen["mine"], seen["accepted"], seen["note"]) == ([], [SHOOTS], "A gun is fired.")
    pair = Pair.objects.get()
    assert (pair.trigger_id_shared, pair.trigger_id_total, pair.with_events) == (0, 1, 1)


def test_the_two_answers_come_in_a_random_but_stable_order(project, ann, bo, cy):
    add_sentences(project, *[EXAMPLE] * 24)
    for _ in range(24):
        ann.answer(SHOOTS)
        bo.answer()
    held = cy.post(f"{cy.base}/queues/adjudicate/hold", {"count": 24}).json()
    assert {len(assignment["answers"][0]) for assignment in held} == {0, 1}
    assert cy.next("adjudicate")["answers"] == held[0]["answers"]


def test_a_retry_makes_one_annotation(sentence, ann, bo):
    assignment = ann.next()
    assert ann.next()["id"] == assignment["id"]
    first = ann.submit(assignment, SHOOTS)
    bo.answer(SHOOTS)
    again = ann.submit(assignment, SHOOTS)
    assert (again.status_code, again.json()) == (200, first.json())
    assert Annotation.objects.count() == 2


def test_a_correction_is_possible_until_the_second_answer(sentence, ann, bo):
    assignment = ann.answer(FIGHT, key="one")
    assert ann.get(f"{ann.base}/answers").json()[0]["correctable"]
    assert ann.submit(assignment, SHOOTS, key="two").status_code == 200
    assert ann.submit(assignment, FIGHT, key="one").status_code == 200  # a late retry
    bo.answer(SHOOTS)
    assert label(sentence) == [SHOOTS]
    assert ann.submit(assignment).status_code == 409
    assert Annotation.objects.count() == 3


def test_a_late_draft_changes_nothing(sentence, ann):
    assignment = ann.next()
    url = f"/api/assignments/{assignment['id']}"
    ann.put(f"{url}/draft", {"events": [FIGHT]})
    assert ann.next()["draft"] == [FIGHT]
    ann.submit(assignment, SHOOTS)
    assert ann.put(f"{url}/draft", {"events": [FIGHT]}).status_code == 204
    after = ann.get(url).json()
    assert (after["draft"], after["answer"]["events"]) == (None, [SHOOTS])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "Send 'events'"),
        ({"events": "none"}, "list of objects"),
        ({"events": [{**SHOOTS, "type": "Picnic"}]}, "no event type 'Picnic'"),
        ({"events": [event(EXAMPLE, "Dining", "shoots", Weapon="pistol")]}, "role 'Weapon'"),
        ({"events": [{**SHOOTS, "trigger": {"start": 40, "end": 99}}]}, "40-99"),
        ({"events": [{**SHOOTS, "trigger": {"start": 0, "end": 5, "text": "Ruth"}}]}, "'Peter'"),
        ({"events": [], "seconds": -1}, "seconds"),
        ({"events": [], "seconds": "nan"}, "seconds"),
        ({"events": [], "note": "a\x00"}, "note"),
        ([], "dictionary"),
    ],
)
def test_a_bad_submit_names_the_cause_and_changes_nothing(sentence, ann, body, cause):
    assignment = ann.next()
    response = ann.post(f"/api/assignments/{assignment['id']}/submit", body)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Annotation.objects.exists()
    assert ann.next()["id"] == assignment["id"]


def test_another_persons_assignment_does_not_exist(sentence, ann, admin):
    assignment = ann.next()
    assert admin.submit(assignment).status_code == 404
    assert admin.get(f"/api/assignments/{assignment['id']}").status_code == 404


@pytest.mark.parametrize(
    "clash",
    [{"slot": 0}, {"slot": 2}, {"slot": 1, "same": True}, {"queue": "adjudicate", "same": True}],
)
def test_the_database_itself_refuses_a_third_vote_or_a_second_seat(sentence, ann, bo, clash):
    ann.answer()
    copy = Assignment.objects.get()
    copy.pk, copy.user = None, ann.user if clash.get("same") else bo.user
    copy.slot, copy.queue = clash.get("slot", 0), clash.get("queue", "annotate")
    with pytest.raises(IntegrityError), transaction.atomic():
        copy.save()


def test_the_filter_keeps_or_discards_and_can_be_corrected(project, ann, bo):
    [sentence] = add_sentences(project, EXAMPLE, screened=True)
    assert ann.next() is None
    assignment = ann.next("filter")
    assert {"type": "Exchange of Fire", "start": 30, "end": 36} in assignment["sentence"]["matches"]
    assert ann.submit(assignment).status_code == 400
    ann.submit(assignment, verdict="no_event")
    assert (stage(sentence), Label.objects.count()) == ("no_event", 0)
    ann.submit(assignment, verdict="keep")
    assert bo.next()["sentence"]["matches"] == []
    assert ann.submit(assignment, verdict="unusable").status_code == 409


def test_turning_the_filter_off_moves_its_sentences_on(project, ann):
    add_sentences(project, EXAMPLE, screened=True)
    held = ann.next("filter")
    change_settings(project, {"filter_hits": False}, by=None)
    assert ann.submit(held, verdict="unusable").status_code == 409
    assert ann.next()["sentence"]["text"] == EXAMPLE


def test_someone_alone_needs_one_answer_and_may_correct_it(project, sentence, ann):
    assignment = ann.answer(FIGHT)
    change_settings(project, {"annotations_per_sentence": 1}, by=None)
    assert label(sentence) == [FIGHT]
    ann.submit(assignment, SHOOTS)
    assert (label(sentence), stage(sentence)) == ([SHOOTS], "accepted")
    send_back(project, [sentence.pk], by=None)
    ann.answer()
    assert label(sentence) == []


def test_reserved_adjudication_keeps_its_last_adjudicator_free(project, sentence, ann, bo, cy):
    change_settings(project, {"reserve_adjudication": True}, by=None)
    assert cy.next() is None
    di = Person(project, "di", "adjudicator")
    cy.answer(SHOOTS)
    assert di.next() is None
    ann.answer()
    assert bo.post(f"{bo.base}/queues/adjudicate/next").status_code == 403
    di.answer(SHOOTS, queue="adjudicate")
    assert label(sentence) == [SHOOTS]


def test_a_label_stands_until_its_new_round_ends(project, sentence, ann, bo):
    accept(sentence, FIGHT)
    assert send_back(project, [sentence.pk], by=None) == 1
    ann.answer(SHOOTS)
    assert label(sentence) == [FIGHT]
    bo.answer(SHOOTS)
    assert (label(sentence), with_words(PastLabel.objects.get().events)) == ([SHOOTS], [FIGHT])


def test_an_audit_is_by_someone_else_and_keeps_the_history(project, sentence, ann, bo, cy):
    change_settings(project, {"audit_share": 1}, by=None)
    ann.answer(FIGHT)
    bo.answer(FIGHT)
    assert (stage(sentence), label(sentence), ann.next("audit")) == ("audit", [FIGHT], None)
    assert cy.answer(SHOOTS, queue="audit")["label"] == [FIGHT]
    assert (label(sentence), with_words(PastLabel.objects.get().events)) == ([SHOOTS], [FIGHT])
    assert queue_audit(project, sentence.pk, "Looks odd.")
    assert cy.answer(SHOOTS, queue="audit")["reason"] == "Looks odd."
    assert list(sentence.audits.order_by("pk").values_list("changed", flat=True)) == [True, False]


def test_a_sentence_that_too_few_can_finish_is_stuck(project, sentence, ann, bo, cy):
    for person, stuck in ((ann, []), (bo, [sentence.pk])):
        person.post(f"/api/assignments/{person.next()['id']}/skip")
        assert person.next() is None
        assert stuck_sentences(project) == stuck
    cy.answer()
    assert stuck_sentences(project) == [sentence.pk]
    set_aside(project, sentence.pk, by=None)
    assert (stuck_sentences(project), stage(sentence)) == ([], "unusable")


def test_a_difference_between_the_only_two_people_is_stuck(project, sentence, ann, bo):
    ann.answer(SHOOTS)
    bo.answer()
    assert stuck_sentences(project) == [sentence.pk]
