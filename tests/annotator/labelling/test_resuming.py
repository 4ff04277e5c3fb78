"""Coming back to a sentence: after its lease ended, after a skip, and after a decision."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.administration.projects import change_settings
from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Assignment, Audit, Label
from annotator.labelling.rounds import queue_audit, send_back
from annotator.projects.models import Project
from tests.annotator.labelling.test_leases import end_leases
from tests.annotator.labelling.test_revisions import FIGHT, refused, url
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, with_words


def hold(person, count):
    return person.post(f"{person.base}/queues/annotate/hold", {"count": count}).json()


def label():
    stored = Label.objects.get()
    return with_words(stored.events), stored.source


def overruled():
    return list(Assignment.objects.filter(overruled=True).values_list("user__username", flat=True))


def test_a_draft_whose_lease_ended_comes_back_before_anything_new(project, ann):
    add_sentences(project, EXAMPLE)
    left = ann.next()
    ann.put(url(left, "draft"), {"events": [SHOOTS]})
    Sentence.objects.filter(pk=add_sentences(project, "More urgent.")[0].pk).update(rank=-5)
    Sentence.objects.update(lane=0)
    end_leases()
    again = ann.next()
    assert (again["id"], again["draft"]) == (left["id"], [SHOOTS])


def test_an_ended_lease_is_resumed_only_while_its_slot_is_free(project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    left = ann.next()
    end_leases()
    bo.next()
    assert ann.post(url(left, "resume")).json()["state"] == "leased"
    assert cy.next() is None
    end_leases()
    assert bo.next() and cy.next()
    refused(ann.post(url(left, "resume")), "slot_gone")
    saved = ann.put(url(left, "draft"), {"events": [SHOOTS], "revision": 0}).json()
    assert (saved, ann.next()) == ({"revision": 1, "state": "expired"}, None)


@pytest.mark.parametrize("marked", [True, False])
def test_a_tab_that_leaves_does_not_release_the_sentence_in_use(project, ann, bo, cy, marked):
    add_sentences(project, EXAMPLE, EXAMPLE, EXAMPLE)
    answered, in_use, ahead = hold(ann, 3)
    if marked:
        ann.put(url(in_use, "draft"), {"events": [SHOOTS]})
    ann.submit(answered)
    for each in (in_use, ahead):
        ann.post(url(each, "release"), {} if marked else {"ahead": True})
    assert len(hold(bo, 3) + hold(cy, 3)) == 4
    assert ann.submit(in_use, SHOOTS).status_code == 200


def test_a_skip_can_be_undone_with_its_marks(project, ann):
    add_sentences(project, EXAMPLE)
    held = ann.next()
    ann.post(url(held, "skip"), {"events": [SHOOTS], "revision": 0})
    assert ann.next() is None
    for _ in range(2):
        back = ann.post(url(held, "resume"), {"revision": 1, "key": "undo"}).json()
        assert (back["state"], back["draft"], back["revision"]) == ("leased", [SHOOTS], 2)
    assert ann.next()["id"] == held["id"]


def test_a_skip_stands_once_others_have_the_slots(project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    held = ann.next()
    ann.post(url(held, "skip"))
    assert bo.next() and cy.next()
    assert refused(ann.post(url(held, "resume")), "slot_gone")["current"]["state"] == "skipped"
    end_leases()
    assert ann.next() is None


@pytest.fixture
def decision(project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    bo.answer()
    return cy.answer(queue="adjudicate")


def test_an_adjudication_can_be_corrected(cy, decision):
    [mine] = cy.get(f"{cy.base}/answers").json()
    assert (mine["correctable"], mine["answers"]) == (True, decision["answers"])
    assert overruled() == ["ann"]
    assert cy.submit(decision, SHOOTS, note="A gun is fired.").status_code == 200
    assert (label(), overruled()) == (([SHOOTS], "adjudicated"), ["bo"])
    cy.submit(decision, SHOOTS, note="A pistol is fired.")
    assert Label.objects.get().note == "A pistol is fired."


@pytest.mark.parametrize("since", ["ten minutes", "an audit", "a new round"])
def test_an_adjudication_becomes_final(project, admin, cy, decision, since):
    pk = decision["sentence"]["id"]
    if since == "ten minutes":
        Annotation.objects.update(at=timezone.now() - timedelta(minutes=10))
    elif since == "an audit":
        queue_audit(project, pk, "Looks odd.")
        admin.answer(queue="audit")
    else:
        send_back(project, [pk], by=None)
    assert refused(cy.submit(decision, SHOOTS), "too_late")["current"]["answers"] is None
    assert label() == ([], "adjudicated")


def test_a_corrected_audit_brings_back_the_label_and_its_outcome(project, ann, bo, cy):
    change_settings(project, {"audit_share": 1}, by=None)
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    bo.answer(SHOOTS)
    audit = cy.answer(queue="audit")
    assert (label(), Audit.objects.get().changed, len(overruled())) == (([], "audited"), True, 2)
    assert cy.get(url(audit)).json()["label"] == [SHOOTS]
    cy.submit(audit, SHOOTS)
    assert (label(), Audit.objects.get().changed, overruled()) == (([SHOOTS], "agreed"), False, [])
    cy.submit(audit, FIGHT)
    assert (label(), Audit.objects.get().changed) == (([FIGHT], "audited"), True)


def test_a_correction_does_not_undo_a_later_import(project, cy):
    [sentence] = add_sentences(project, EXAMPLE)
    accept(sentence, SHOOTS)
    queue_audit(project, sentence.pk, "Looks odd.")
    audit = cy.answer(SHOOTS, queue="audit")
    accept(sentence, FIGHT)
    refused(cy.submit(audit), "too_late")


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_whoever_must_practise_finishes_only_the_open_sentence(project, ann, order):
    add_sentences(project, "One.", "Two.", "Three.")
    held = hold(ann, 3)
    Project.objects.update(practice_mark=0.8)
    answers = {n: ann.submit(held[n]) for n in order}
    assert answers[0].status_code == 200
    refused(answers[1], "must_practise")
    refused(ann.post(url(held[2], "resume")), "must_practise")
    assert Assignment.objects.get(state="submitted").pk == held[0]["id"]
    assert Sentence.objects.filter(taken=0).count() == 2
