from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.management.color import no_style
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.corpus.models import Paragraph, Scene, Sentence
from annotator.labelling.models import Annotation, Assignment, Label
from extraction.events import events_from_json
from tests.support import EXAMPLE, SHOOTS, add_sentences


def end_leases():
    Assignment.objects.update(expires_at=timezone.now())


@pytest.mark.django_db(transaction=True)
def test_three_who_claim_at_once_get_two_slots(project, ann, bo, cy):
    start = Barrier(3)

    def claim(person):
        start.wait()
        try:
            return person.next() or person.next()
        finally:
            connection.close()

    for _ in range(5):
        [sentence] = add_sentences(project, EXAMPLE)
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(claim, [ann, bo, cy]))
        takers = [(person, held) for person in (ann, bo, cy) if (held := person.next())]
        assert len(takers) == sentence.assignments.values("user").distinct().count() == 2
        for person, held in takers:
            person.submit(held)


def test_leased_work_is_pending_and_comes_back(project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    cy.answer(SHOOTS)
    left = ann.next()
    assert bo.get(f"{bo.base}/queues").json()["annotate"] == {"available": False, "pending": 1}
    end_leases()
    taken_over = bo.next()
    for _ in range(2):
        late = ann.submit(left)
        assert late.status_code == 409
        assert "does not count" in late.json()["detail"]
    bo.submit(taken_over, SHOOTS)
    assert events_from_json(Label.objects.get().events) == events_from_json([SHOOTS])
    assert Annotation.objects.get(late=True).assignment.user == ann.user


def test_a_late_answer_counts_while_its_slot_is_free(project, ann, bo):
    add_sentences(project, EXAMPLE)
    left = ann.next()
    end_leases()
    bo.answer(SHOOTS)
    assert ann.submit(left, SHOOTS).status_code == 200
    assert events_from_json(Label.objects.get().events) == events_from_json([SHOOTS])


def test_a_late_answer_counts_when_the_same_person_holds_the_slot_again(project, ann, bo):
    add_sentences(project, EXAMPLE)
    left = ann.next()
    ann.put(f"/api/assignments/{left['id']}/draft", {"events": [SHOOTS]})
    end_leases()
    assert ann.next()["draft"] == [SHOOTS]
    assert ann.submit(left, SHOOTS).status_code == 200
    bo.answer(SHOOTS)
    assert events_from_json(Label.objects.get().events) == events_from_json([SHOOTS])


def test_holding_ahead_tops_up_and_can_be_handed_back(project, ann):
    add_sentences(project, "One.", "Two.", "Three.")
    first = ann.next()
    held = ann.post(f"{ann.base}/queues/annotate/hold", {"count": 2}).json()
    assert (len(held), held[0]["id"], ann.next()["id"]) == (2, first["id"], first["id"])
    ann.post(f"/api/assignments/{held[1]['id']}/release")
    assert Sentence.objects.filter(taken=0).count() == 2


def test_started_sentences_are_finished_first(project, ann, bo):
    add_sentences(project, *(f"Sentence {n}." for n in range(20)))
    started = {ann.answer()["sentence"]["id"] for _ in range(5)}
    assert {bo.answer()["sentence"]["id"] for _ in range(5)} == started


@pytest.mark.parametrize("latest_id", [1, 2**45, 2**52])
def test_held_out_films_get_a_steady_fifth(project, ann, latest_id):
    add_sentences(project, "First.")
    first = Assignment.objects.get(pk=ann.answer()["id"])
    first.pk, first.state = first.pk + latest_id, "expired"
    first.save()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Assignment]):
            cursor.execute(statement)
    add_sentences(project, *(f"Train {n}." for n in range(60)))
    add_sentences(project, *(f"Dev {n}." for n in range(60)), film="other", split="dev")
    films = Counter(ann.answer()["sentence"]["film"] for _ in range(40))
    assert 7 <= films["other"] <= 9


def test_an_assignment_shows_the_lines_around_it_within_its_scene(project, ann):
    [sentence] = add_sentences(project, "He runs.")
    script = sentence.script
    barn, yard = (Scene.objects.create(script=script, number=n, heading=f"S{n}") for n in (1, 2))
    lines = [(barn, "heading", "S1"), (barn, "dialogue", "Go!")]
    lines += [(barn, "action", "Rex nods. He runs. Fast."), (yard, "action", "Elsewhere.")]
    paragraphs = [
        Paragraph.objects.create(script=script, scene=scene, position=n, kind=kind, text=text)
        for n, (scene, kind, text) in enumerate(lines)
    ]
    Sentence.objects.update(scene=barn, paragraph=paragraphs[2], start=10)
    shown = ann.next()["sentence"]
    assert (shown["heading"], shown["before"], shown["after"]) == (
        "S1",
        ["Go!", "Rex nods."],
        ["Fast."],
    )


def test_taking_and_answering_cost_a_fixed_number_of_queries(
    project, ann, django_assert_num_queries
):
    add_sentences(project, *(f"Sentence {n}." for n in range(300)))
    Sentence.objects.update(lane=0)
    ann.answer()
    with CaptureQueriesContext(connection) as taking:
        assignment = ann.next()
    assert len(taking) <= 18  # one more than usual when the lane that is due is empty
    with django_assert_num_queries(12):
        ann.submit(assignment)


def test_an_impossible_id_is_not_found(ann):
    assert ann.submit({"id": 10**30}).status_code == 404
