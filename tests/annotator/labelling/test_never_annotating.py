from annotator.administration.people import set_role
from tests.annotator.scenes import both_answer
from tests.support import SHOOTS, add_sentences


def test_an_admin_who_never_annotates_sees_all_and_is_given_nothing(project, admin, ann, bo):
    sentence = both_answer(project, {ann: [SHOOTS]})
    held, url = admin.next(), f"{admin.base}/never-annotate"
    assert admin.get(f"{admin.base}/sentences/{sentence.pk}").json()["sealed"]
    assert ann.put(url).status_code == 403
    assert admin.put(url).status_code == admin.put(url).status_code == 204
    add_sentences(project, "Rain falls.")
    assert admin.next() is None and admin.submit(held, SHOOTS).status_code == 409
    assert not admin.get(f"{admin.base}/sentences/{sentence.pk}").json()["sealed"]
    bo.answer()
    assert admin.next("adjudicate")["sentence"]["id"] == sentence.pk


def test_one_who_annotates_again_gets_only_what_nobody_had_answered(project, admin, ann, cy):
    url = f"{admin.base}/never-annotate"
    admin.put(url)
    both_answer(project, {ann: [SHOOTS]})
    [fresh] = add_sentences(project, "Rain falls.")
    set_role(project, cy.user, "admin", by=None)
    set_role(project, admin.user, "annotator", by=None)
    assert admin.get(url).json() == {"annotates": False}
    admin.delete(url)
    held = admin.post(f"{admin.base}/queues/annotate/hold", {"count": 2}).json()
    assert [each["sentence"]["id"] for each in held] == [fresh.pk]
