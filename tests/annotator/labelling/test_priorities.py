from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.administration.people import remove_member
from annotator.corpus.models import Film, Lane, Sentence
from annotator.importing.films import Details
from annotator.importing.importer import Importer
from annotator.labelling.leases import hold
from annotator.learning.llm.choosing import head_of_queue
from annotator.learning.ranks import SHORTLISTED, set_ranks
from annotator.projects.models import Member
from tests.annotator import linkers
from tests.support import EXAMPLE, SHOOTS, Person, add_sentences


def add_film(project, name, count, split="train"):
    texts = (f"{EXAMPLE} {name} {n}." for n in range(count))
    return add_sentences(project, *texts, film=name, split=split)[0].film


def prioritise(admin, film, order="usual", *people, status=204, **more):
    body = {"order": order, "people": [person.user.pk for person in people], **more}
    response = admin.put(f"{admin.base}/films/{film.pk}/priority", body)
    assert response.status_code == status, response.content
    return response


def offers(person, count=50, queue="annotate"):
    member = Member.objects.get(pk=person.member.pk)
    return [assignment.sentence for assignment in hold(member, queue, count)]


def films(sentences):
    return [sentence.film.document for sentence in sentences]


def blockers(admin):
    return " ".join(b["text"] for b in admin.get(f"{admin.base}/dashboard").json()["blockers"])


def test_a_film_goes_first_within_the_lanes_shares_whatever_a_model_ranks(project, admin, ann):
    first, other = add_film(project, "first", 300), add_film(project, "other", 100)
    add_film(project, "dev", 40, "dev")
    prioritise(admin, first, "first")
    set_ranks((sentence.pk, SHORTLISTED) for sentence in other.sentences.all())
    given = offers(ann, 100)
    lanes = Counter(sentence.lane for sentence in given)
    assert abs(lanes[Lane.HELD_OUT] - 20) <= 2 and abs(lanes[Lane.CONTROL] - 10) <= 2
    assert set(films(given)) == {"first", "dev"}


def test_first_films_keep_their_order_and_then_the_rest_follow(project, admin, ann):
    _, one, two = (add_film(project, name, 3) for name in ("rest", "one", "two"))
    Sentence.objects.update(lane=Lane.CHOSEN)
    prioritise(admin, one, "first")
    prioritise(admin, two, "first")
    project.refresh_from_db()
    in_order = ["one"] * 3 + ["two"] * 3 + ["rest"] * 3
    assert films(head_of_queue(project, 100)) == in_order
    assert films(offers(ann)) == in_order


def test_a_paused_film_is_offered_in_no_queue_and_comes_back(project, admin, ann, bo, cy):
    film = add_film(project, "paused", 3)
    ann.answer(SHOOTS), bo.answer()
    held = ann.next()
    prioritise(admin, film, "paused")
    assert bo.next() is None and cy.next("adjudicate") is None
    assert ann.submit(held, SHOOTS).status_code == 200
    assert ann.next() is None
    assert ann.get(f"{ann.base}/queues").json()["annotate"] == {"available": False, "pending": 0}
    assert "3 sentences wait in paused films" in blockers(admin)
    prioritise(admin, film)
    assert len(offers(bo)) == 2 and cy.next("adjudicate")
    assert not Sentence.objects.exclude(pool=0).exists()


def test_a_reserved_film_is_for_its_people_and_any_adjudicator(project, admin, ann, bo, cy):
    film, dee = add_film(project, "reserved", 2), Person(project, "dee")
    assert "at least two" in prioritise(admin, film, "usual", ann, status=400).json()["detail"]
    prioritise(admin, film, "usual", ann, bo)
    assert dee.next() is None and cy.next() is None
    ann.answer(SHOOTS), bo.answer()
    assert dee.next("adjudicate") is None and cy.next("adjudicate")

    begun = ann.answer(SHOOTS)["sentence"]["id"]
    remove_member(bo.member, by=None)
    stuck = admin.get(f"{admin.base}/sentences/stuck").json()["sentences"]
    assert [row["id"] for row in stuck] == [begun]
    assert "reserved is reserved for too few people" in blockers(admin)


def test_the_link_queue_follows_priorities(project, admin, ann, bo, cy, monkeypatch):
    film = linkers.linking_film(project, monkeypatch)
    prioritise(admin, film, "paused")
    assert linkers.hold(ann) == []
    prioritise(admin, film, "first", ann, bo)
    assert (len(linkers.hold(cy)), len(linkers.hold(ann, 3))) == (0, 2)


@pytest.mark.parametrize("order, expected", [("first", ["ferry"] * 2), ("paused", ["rest"] * 2)])
def test_a_priority_covers_what_is_imported_later(project, admin, ann, tmp_path, order, expected):
    def import_draft(*lines):
        path = tmp_path / "ferry.fountain"
        path.write_text("\n\n".join(["INT. HALL - DAY", *lines]))
        importer = Importer(project, by=None, details=Details(split="train"), skip_screening=True)
        importer.run([path], lambda report: None)

    import_draft("Mia runs.")
    prioritise(admin, Film.objects.get(), order)
    import_draft("Rex hides.", "Mia waits.")
    add_film(project, "rest", 40)
    Sentence.objects.update(lane=Lane.CHOSEN)
    assert films(offers(ann, 2)) == expected
    assert Sentence.objects.exclude(pool=0).count() == 3


def test_dev_and_test_cannot_be_paused_out_of_their_share(project, admin, ann, bo):
    dev, test = add_film(project, "dev", 2, "dev"), add_film(project, "test", 2, "test")
    prioritise(admin, dev, "paused")
    assert "share" in prioritise(admin, test, "paused", status=409).json()["detail"]
    prioritise(admin, test, "usual", ann, bo)
    assert "All that is left of dev and test is paused or reserved" in blockers(admin)


def test_a_stale_change_is_refused(project, admin):
    film = add_film(project, "film", 1)
    revision = admin.get(f"{admin.base}/priorities").json()["usual_revision"]
    prioritise(admin, film, "first", revision=revision)
    refusal = prioritise(admin, film, "paused", revision=revision, status=409).json()
    assert refusal["current"] == {"order": "first", "people": []}


def test_priorities_cost_no_query(project, admin, ann, bo, cy):
    names = ("first", "paused", "theirs", "done", "rest")
    first, paused, theirs, done, _ = (add_film(project, name, 5) for name in names)
    Sentence.objects.update(lane=Lane.CHOSEN)
    done.sentences.update(stage="unusable")

    def walks():
        with CaptureQueriesContext(connection) as queries:
            ann.answer()
        return [query["sql"] for query in queries]

    ann.answer()
    before = [len(walks()) for _ in range(3)]
    prioritise(admin, done, "first"), prioritise(admin, first, "first")
    prioritise(admin, paused, "paused"), prioritise(admin, theirs, "usual", bo, cy)
    after = [walks() for _ in range(3)]
    assert min(map(len, after)) <= min(before)
    if connection.vendor == "sqlite":
        head = next(sql for sql in after[0] if "COALESCE((SELECT" in sql)
        plan = [row[-1] for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {head}")]
        assert sum("sentence_queue" in step and "pool=?" in step for step in plan) == 3
        assert not any("TEMP B-TREE" in step for step in plan)
