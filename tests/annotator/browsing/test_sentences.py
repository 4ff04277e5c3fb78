from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.administration.projects import create_project
from annotator.corpus.models import Sentence, Visibility
from annotator.corpus.visibility import set_visibility
from annotator.labelling.models import Annotation
from tests.annotator.scenes import HALF, add_film, both_answer
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences


def texts(admin, **query):
    return [row["text"] for row in admin.get(f"{admin.base}/sentences", query).json()["sentences"]]


def act(admin, action, *sentences, **more):
    body = {"sentences": [sentence.pk for sentence in sentences], **more}
    return admin.post(f"{admin.base}/sentences/{action}", body)


@pytest.mark.parametrize(
    ("q", "found"),
    [
        ("gun MIA", "Mia drops the gun."),
        ('"the gun"', "Mia drops the gun."),
        ("andré", "ANDRÉ runs."),
        ("zoë's", "Zoe\u0308’s gun is the one."),
        ("%", "A 100% miss."),
        ("韩梅", "李雷打了韩梅。"),
    ],
)
def test_text_is_found_as_people_type_it(project, admin, q, found):
    all_texts = ["Mia drops the gun.", "ANDRÉ runs.", "Zoe\u0308’s gun is the one.", "A 100% miss."]
    add_sentences(project, *all_texts, "李雷打了韩梅。")
    assert texts(admin, q=q) == [found]


def test_filters_combine(project, admin, ann, bo):
    both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]})
    both_answer(project, {ann: [], bo: []}, "Quiet.")
    film = add_film(project)
    fire = SHOOTS["type"]
    assert texts(admin, type=fire) == [EXAMPLE, "The stranger shoots Mia."]
    assert texts(admin, type=fire, film=film.pk) == ["The stranger shoots Mia."]
    assert texts(admin, role="Weapon") == [EXAMPLE]
    assert texts(admin, type="Fight", role="Weapon") == []
    assert texts(admin, person=ann.user.pk) == [EXAMPLE, "Quiet."]
    assert texts(admin, no_event=True) == ["Quiet."]
    assert texts(admin, stage="annotate", q="rex") == ["Rex dies."]


def test_pages_hold_each_live_sentence_of_the_project_once(project, admin):
    add_sentences(project, *(f"Line {n}." for n in range(60)))
    set_visibility(add_sentences(project, "Line gone.")[0].script, Visibility.ARCHIVED)
    add_sentences(create_project("other", by=None), "Line elsewhere.")
    for query in ({}, {"q": "line"}):
        found = [text for page in (1, 2, 3) for text in texts(admin, page=page, **query)]
        assert found == [f"Line {n}." for n in range(60)]
        assert admin.get(f"{admin.base}/sentences", query).json()["total"] == 60


@pytest.mark.parametrize("query", ["page=0", "stage=lost", f"film={2**70}", "q=a%00b"])
def test_a_bad_search_names_its_field(admin, query):
    response = admin.get(f"{admin.base}/sentences?{query}")
    assert response.status_code == 400
    assert response.json()["detail"].startswith(query.split("=")[0])


def test_history_tells_the_whole_story(project, admin, ann, bo, cy):
    [sentence] = add_sentences(project, EXAMPLE)
    ann.submit(ann.answer(), SHOOTS)
    bo.answer(HALF)
    url = f"{admin.base}/sentences/{sentence.pk}"
    waiting = admin.get(url).json()["entries"]
    assert [(entry["person"], entry["at"]) for entry in waiting] == [(None, None)] * 2
    cy.answer(SHOOTS, queue="adjudicate", note="The pistol counts.")
    assert act(admin, "send-back", sentence, reason="Look again.").json() == {"changed": 1}
    story = admin.get(url).json()
    assert (story["stage"], story["round"], story["label"]) == ("annotate", 2, [SHOOTS])
    assert story["entries"][0]["reason"] == sentence.assignments.earliest("pk").reason != ""
    assert [(e["kind"], e["person"], e["tags"], e["note"]) for e in story["entries"]] == [
        ("annotate", "ann", ["corrected since"], ""),
        ("annotate", "ann", ["took the hints"], ""),
        ("annotate", "bo", ["overruled"], ""),
        ("adjudicate", "cy", [], "The pistol counts."),
        ("label", None, ["adjudicated"], ""),
        ("reopening", "admin", ["round 2"], "Look again."),
    ]


def test_one_bad_id_changes_nothing(project, admin):
    [mine] = add_sentences(project, EXAMPLE)
    accept(mine)
    [theirs] = add_sentences(create_project("other", by=None), EXAMPLE)
    assert act(admin, "send-back", mine, theirs).status_code == 404
    assert admin.get(f"{admin.base}/sentences/{theirs.pk}").status_code == 404
    [waiting] = add_sentences(project, "Waits.")
    [done] = add_sentences(project, "Done.")
    accept(done)
    assert act(admin, "set-aside", waiting, done).status_code == 409
    assert [s.stage for s in Sentence.objects.filter(project=project).order_by("pk")] == [
        "accepted",
        "annotate",
        "accepted",
    ]


def test_a_stuck_sentence_is_offered_again_or_set_aside(project, admin, ann, bo):
    [sentence] = add_sentences(project, EXAMPLE)

    def skip_it():
        for person in (ann, bo):
            person.post(f"/api/assignments/{person.next()['id']}/skip")

    def stuck():
        rows = admin.get(f"{admin.base}/sentences/stuck").json()["sentences"]
        return [(row["id"], row["skipped_by"]) for row in rows]

    skip_it()
    assert stuck() == [(sentence.pk, ["ann", "bo"])]
    assert act(admin, "offer-again", sentence).json() == {"changed": 1}
    assert stuck() == []
    skip_it()
    act(admin, "set-aside", sentence)
    assert (stuck(), texts(admin, stage="unusable")) == ([], [EXAMPLE])


def test_a_resolved_flag_leaves_the_list_but_not_the_history(project, admin, ann, bo):
    [sentence] = add_sentences(project, EXAMPLE)
    ann.post(f"/api/assignments/{ann.answer()['id']}/flag", {"comment": "Odd."})
    bo.answer()
    [flag] = admin.get(f"{admin.base}/flags").json()["flags"]
    assert (flag["person"], flag["comment"]) == ("ann", "Odd.")
    admin.post(f"{admin.base}/flags/{flag['id']}/resolve")
    assert admin.get(f"{admin.base}/flags").json()["total"] == 0
    entries = admin.get(f"{admin.base}/sentences/{sentence.pk}").json()["entries"]
    assert [entry["tags"] for entry in entries if entry["note"] == "Odd."] == [["resolved"]]


def test_a_history_keeps_its_order_when_the_clock_goes_back(project, admin, ann, bo, cy):
    sentence = both_answer(project, {ann: [SHOOTS], bo: []})
    decided = cy.answer(SHOOTS, queue="adjudicate")
    earlier = timezone.now() - timedelta(hours=2)
    Annotation.objects.filter(assignment=decided["id"]).update(at=earlier)
    project.label_set.update(at=earlier)
    entries = admin.get(f"{admin.base}/sentences/{sentence.pk}").json()["entries"]
    assert [entry["kind"] for entry in entries] == ["annotate", "annotate", "adjudicate", "label"]
