import pytest

from annotator.labelling.models import Annotation
from annotator.labelling.rounds import send_back
from tests.annotator.scenes import HALF
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences

RIGHT = {EXAMPLE: [SHOOTS], "Rain falls.": []}


@pytest.fixture
def marked(project, admin):
    sentences = add_sentences(project, *RIGHT)
    for sentence in sentences:
        accept(sentence, *RIGHT[sentence.text])
    body = {"sentences": [sentence.pk for sentence in sentences], "note": "See the guideline."}
    assert admin.post(f"{admin.base}/practice/sentences", body).status_code == 204
    add_sentences(project, "Real work.")
    return sentences


def require(admin, mark):
    return admin.patch(f"{admin.base}/practice/setup", {"pass_mark": mark})


def attempt(person, answers):
    sentence = person.get(f"{person.base}/practice").json()["sentence"]
    body = {"sentence": sentence["id"], "events": answers[sentence["text"]]}
    return sentence["text"], person.post(f"{person.base}/practice", body).json()


def may_label(person):
    return person.post(f"{person.base}/queues/annotate/next").status_code != 403


def test_feedback_comes_at_once_and_enters_no_dataset(marked, ann):
    shown = ann.get(f"{ann.base}/practice").content
    assert b"Attacker" not in shown and b"guideline" not in shown
    feedback = dict(attempt(ann, {**RIGHT, EXAMPLE: [HALF]}) for _ in marked)
    assert feedback[EXAMPLE]["right"] == [SHOOTS]
    assert feedback[EXAMPLE]["differences"] == ["You missed the Weapon of “shoots”: “pistol”."]
    assert (feedback["Rain falls."]["score"], feedback[EXAMPLE]["note"]) == (
        1,
        "See the guideline.",
    )
    assert not Annotation.objects.exists()


def test_no_pass_is_needed_by_default(marked, ann):
    assert may_label(ann)


def test_a_required_pass_holds_only_new_people_until_they_reach_it(marked, admin, ann, bo):
    bo.answer()
    require(admin, 0.8)
    assert may_label(bo) and may_label(admin) and not may_label(ann)
    for _ in marked:
        attempt(ann, {**RIGHT, EXAMPLE: []})
    assert not may_label(ann)
    for _ in marked:
        _, feedback = attempt(ann, RIGHT)
    assert feedback["standing"] == {"answered": 2, "needed": 2, "score": 1, "must_practise": False}
    assert may_label(ann)


def test_repeating_an_answer_just_shown_does_not_count(marked, admin, ann):
    require(admin, 0.8)
    text, _ = attempt(ann, RIGHT)
    again = {"sentence": next(s.pk for s in marked if s.text == text), "events": RIGHT[text]}
    assert ann.post(f"{ann.base}/practice", again).status_code == 409
    assert not may_label(ann)


def test_an_admin_lets_someone_in_and_asks_again(marked, admin, ann):
    require(admin, 1)
    for passed in (True, False):
        admin.put(f"{admin.base}/practice/people/{ann.user.pk}", {"passed": passed})
        assert may_label(ann) == passed


def test_nobody_is_locked_out_by_having_nothing_to_practise(project, admin):
    assert require(admin, 0.8).status_code == 409
    [sentence] = add_sentences(project, EXAMPLE)
    url = f"{admin.base}/practice/sentences"
    assert admin.post(url, {"sentences": [sentence.pk]}).status_code == 409
    accept(sentence)
    admin.post(url, {"sentences": [sentence.pk]})
    assert require(admin, 0.8).status_code == 204
    assert admin.delete(f"{url}/{sentence.pk}").status_code == 409
    assert len(admin.get(f"{admin.base}/practice/setup").json()["sentences"]) == 1


def test_practice_and_blind_rounds_keep_apart(project, marked, ann, bo):
    for _ in marked:
        attempt(ann, RIGHT)
    send_back(project, [sentence.pk for sentence in marked], by=None)
    assert bo.get(f"{bo.base}/practice").json()["sentence"] is None
    held = ann.post(f"{ann.base}/queues/annotate/hold", {"count": 9}).json()
    assert [assignment["sentence"]["text"] for assignment in held] == ["Real work."]


def test_a_note_does_not_replace_one_that_its_author_has_not_seen(project, admin):
    [sentence] = add_sentences(project, EXAMPLE)
    accept(sentence, SHOOTS)
    history = f"{admin.base}/sentences/{sentence.pk}"
    start = {"sentences": [sentence.pk], "revision": admin.get(history).json()["practice_revision"]}
    first, second = (
        admin.post(f"{admin.base}/practice/sentences", {**start, "note": note}) for note in "AB"
    )
    assert (first.status_code, second.status_code) == (204, 409)
    assert (
        second.json()["current"]
        == {"note": admin.get(history).json()["practice_note"]}
        == {"note": "A"}
    )
