from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.administration.projects import change_settings
from annotator.corpus.models import Sentence, Visibility
from annotator.labelling import blindness
from annotator.labelling.models import Annotation, Assignment
from annotator.labelling.rounds import send_back
from annotator.labelling.stuck import stuck_sentences
from tests.annotator.labelling.test_revisions import refused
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
    project.templates.all().delete()  # or the first would get their hints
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
    archive(test)
    ann.answer(SHOOTS)
    Sentence.objects.filter(pk=test.pk).update(visibility=Visibility.LIVE)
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


def archive(sentence):
    Sentence.objects.filter(pk=sentence.pk).update(visibility=Visibility.ARCHIVED)


def download_labels(admin, run_jobs):
    job = admin.post(f"{admin.base}/exports", {"format": "jsonl"}).json()["id"]
    run_jobs()
    assert b"".join(admin.get(f"{admin.base}/downloads/{job}").streaming_content)


@pytest.mark.parametrize("look", ["history", "suggestions", "download"])
def test_an_answer_cannot_be_corrected_after_a_look(project, admin, run_jobs, look):
    sentence = suggested(project, split="test")
    accept(sentence, SHOOTS)
    send_back(project, [sentence.pk], by=None)
    answered = admin.answer()
    if look == "history":
        assert admin.get(f"{admin.base}/sentences/{sentence.pk}").json()["label"] == [SHOOTS]
    elif look == "suggestions":
        admin.post(f"{admin.base}/films/{sentence.film_id}/suggestions")
    else:
        download_labels(admin, run_jobs)
    assert not refused(admin.submit(answered, SHOOTS), "not_blind")["current"]["correctable"]
    assert Annotation.objects.get().events == []


def test_whoever_saw_a_texts_answers_is_not_given_its_twin(project, admin, ann, bo, cy, run_jobs):
    project.templates.all().delete()  # a hint would keep the first annotator from the twin too
    [first] = add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    bo.answer()
    cy.answer(SHOOTS, queue="adjudicate")
    download_labels(admin, run_jobs)
    archive(first)
    add_sentences(project, EXAMPLE, film="held out", split="test")
    assert cy.next() is admin.next() is None
    assert ann.next()


def test_adjudicating_a_text_takes_back_a_lease_on_its_twin(project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    bo.answer()
    add_sentences(project, EXAMPLE)
    twin = cy.next()
    cy.next("adjudicate")
    assert cy.submit(twin, SHOOTS).status_code == 409


@pytest.mark.parametrize("where", ["assignment", "film"])
def test_whoever_saw_a_texts_suggestion_is_not_given_its_held_out_twin(project, admin, ann, where):
    first = suggested(project)
    if where == "film":
        admin.post(f"{admin.base}/films/{first.film_id}/suggestions")
    else:
        admin.answer(SHOOTS)
    archive(first)
    add_sentences(project, EXAMPLE, film="held out", split="test")
    assert admin.next() is None
    assert ann.next()


def test_a_suggestion_is_withheld_from_someone_who_holds_its_twin_unassisted(project, ann):
    add_sentences(project, EXAMPLE, film="held out", split="test")
    ann.next()
    suggested(project)
    held = ann.post(f"{ann.base}/queues/annotate/hold", {"count": 2}).json()
    assert [each["suggestion"] for each in held] == [None, None]


def test_a_late_answer_after_a_look_at_suggestions_counts_as_assisted(project, admin, ann):
    [sentence] = add_sentences(project, EXAMPLE)
    held = admin.next()
    suggest(sentence, SHOOTS)
    admin.post(f"{admin.base}/films/{sentence.film_id}/suggestions")
    assert admin.submit(held, SHOOTS).status_code == 200
    assert Assignment.objects.get().assisted
    assert ann.next()["suggestion"] is None


def test_a_download_does_not_cost_the_labels_that_came_later(project, admin, run_jobs):
    [sentence] = add_sentences(project, EXAMPLE)
    download_labels(admin, run_jobs)
    accept(sentence, SHOOTS)
    send_back(project, [sentence.pk], by=None)
    assert admin.next()


def test_setting_the_clock_back_changes_nothing(project, admin, ann, run_jobs, monkeypatch):
    [sentence] = add_sentences(project, EXAMPLE)
    accept(sentence, SHOOTS)
    add_sentences(project, "One.", "Two.")
    first, second = ann.answer(), ann.next()
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() - timedelta(hours=2))
    ann.submit(second)
    assert Annotation.objects.latest("pk").seconds == 0
    assert [a["id"] for a in ann.get(f"{ann.base}/answers").json()] == [second["id"], first["id"]]
    download_labels(admin, run_jobs)
    send_back(project, [sentence.pk], by=None)
    held = admin.post(f"{admin.base}/queues/annotate/hold", {"count": 3}).json()
    assert sorted(each["sentence"]["text"] for each in held) == ["One.", "Two."]


def test_a_twin_that_too_few_are_blind_to_is_stuck(project, admin, ann):
    [first] = add_sentences(project, EXAMPLE)
    accept(first, SHOOTS)
    blindness.note_labels_seen(admin.member)
    archive(first)
    [twin] = add_sentences(project, EXAMPLE)
    assert stuck_sentences(project) == [twin.pk]
