import pytest

from annotator.administration.projects import change_settings
from annotator.corpus.models import Sentence
from annotator.labelling import blindness
from annotator.labelling.models import Annotation
from annotator.labelling.rounds import send_back
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, suggest


def suggested(project, **options):
    [sentence] = add_sentences(project, EXAMPLE, **options)
    suggest(sentence, {**SHOOTS, "confidence": 0.9})
    return sentence


def test_only_one_of_the_two_sees_the_suggestion(project, ann, bo):
    suggested(project)
    assert ann.answer(SHOOTS)["suggestion"] == [{**SHOOTS, "confidence": 0.9}]
    assert bo.answer(SHOOTS)["suggestion"] is None
    assert [a.as_suggested for a in Annotation.objects.order_by("pk")] == [True, None]


@pytest.mark.parametrize(("split", "seen"), [("train", [[SHOOTS], []]), ("dev", [[], []])])
def test_near_misses_go_only_where_the_suggestion_goes(project, ann, bo, split, seen):
    suggest(add_sentences(project, EXAMPLE, split=split)[0], near_misses=[SHOOTS])
    assert [person.answer()["near_misses"] for person in (ann, bo)] == seen


def test_the_second_sees_it_if_the_first_did_not(project, ann, bo):
    [sentence] = add_sentences(project, EXAMPLE)
    ann.answer()
    suggest(sentence, SHOOTS)
    assert bo.next()["suggestion"] == [SHOOTS]


def test_a_project_may_show_it_to_both(project, ann, bo):
    change_settings(project, {"both_see_suggestions": True}, by=None)
    suggested(project)
    assert ann.next()["suggestion"] == bo.next()["suggestion"] is not None


def test_held_out_sentences_show_no_suggestion(project, ann, bo):
    suggested(project, split="test")
    assert ann.next()["suggestion"] is bo.next()["suggestion"] is None


def test_whoever_saw_the_suggestion_cannot_take_the_other_slot(project, ann, bo, cy):
    suggested(project)
    seen = ann.next()
    ann.post(f"/api/assignments/{seen['id']}/release")
    assert bo.next()["suggestion"]
    assert ann.next() is None
    assert ann.submit(seen, SHOOTS).status_code == 409
    assert cy.next()["suggestion"] is None


def test_reading_a_films_suggestions_gives_up_its_unassisted_slots(project, admin, ann):
    train = suggested(project)
    test = suggested(project, film="held out", split="test")
    Sentence.objects.filter(pk=test.pk).update(visibility=2)
    ann.answer(SHOOTS)
    Sentence.objects.filter(pk=test.pk).update(visibility=0)
    assert len(admin.post(f"{admin.base}/queues/annotate/hold", {"count": 2}).json()) == 2
    blindness.note_suggestions_seen(admin.member, [train.film_id, test.film_id])
    assert admin.next() is None


def test_answers_are_sealed_until_revealed_and_then_not_offered(project, admin, ann):
    [sentence] = add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    held = admin.next()
    assert list(blindness.sealed(admin.member, Sentence.objects.all())) == [sentence]
    assert not blindness.sealed(ann.member, Sentence.objects.all())
    blindness.reveal(admin.member, [sentence.pk])
    assert not blindness.sealed(admin.member, Sentence.objects.all())
    assert admin.next() is None
    assert admin.submit(held, SHOOTS).status_code == 409


def test_a_new_round_goes_only_to_those_who_saw_no_answer(project, admin, ann, bo, cy):
    [sentence] = add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    bo.answer()
    cy.answer(SHOOTS, queue="adjudicate")
    blindness.note_labels_seen(admin.member)
    send_back(project, [sentence.pk], by=admin.user)
    assert admin.next() is cy.next() is None
    assert bo.get(f"{bo.base}/overruled").json() == []
    assert ann.next() and bo.next()


def test_seeing_labels_during_a_new_round_counts_too(project, admin):
    [sentence] = add_sentences(project, EXAMPLE)
    accept(sentence, SHOOTS)
    send_back(project, [sentence.pk], by=None)
    assert admin.next()
    blindness.note_labels_seen(admin.member)
    assert admin.next() is None
