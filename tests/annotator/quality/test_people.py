from annotator.browsing.words.selection import plan_edit
from annotator.corpus.models import Sentence, Visibility
from annotator.corpus.visibility import set_visibility
from annotator.jobs.models import Job
from annotator.labelling import corrections
from annotator.labelling.models import Label
from annotator.labelling.rounds import queue_audit
from annotator.quality.sending_back import send_work_back, work_of
from tests.annotator.scenes import HALF, both_answer
from tests.support import SHOOTS


def people(admin):
    return {p["name"]: p for p in admin.get(f"{admin.base}/quality/people").json()}


def test_volume_pace_and_agreement(project, admin, ann, bo, cy):
    for seconds, other in [(4, SHOOTS), (6, SHOOTS), (3000, HALF)]:
        both_answer(project, {ann: [SHOOTS], bo: [other]}, seconds=seconds)
    cy.answer(SHOOTS, queue="adjudicate")
    found = people(admin)
    assert found["ann"]["answers"] == {"filter": 0, "annotate": 3, "adjudicate": 0, "audit": 0}
    assert (found["ann"]["seconds"], found["ann"]["agreement"]["value"]) == (6, 2 / 3)
    assert [found[name]["overruled"] for name in ("ann", "bo")] == [0, 1]
    assert (found["cy"]["answers"]["adjudicate"], found["cy"]["agreement"]) == (1, None)
    assert not any(person["warnings"] for person in found.values())


def test_someone_overruled_far_more_than_the_others_is_flagged(project, admin, ann, bo, cy):
    def dispute(right):
        both_answer(project, {ann: [SHOOTS], bo: [HALF]}, seconds=9)
        cy.answer(right, queue="adjudicate")

    for _ in range(8):
        dispute(SHOOTS)
    found = people(admin)
    assert found["bo"]["warnings"] == ["is overruled in 100% of answers, and the others in 0%"]
    assert found["ann"]["warnings"] == []
    for _ in range(5):
        dispute(HALF)
    assert people(admin)["bo"]["warnings"] == []


def test_haste_is_judged_by_the_sentences_length(project, admin, ann, bo):
    for _ in range(8):
        both_answer(project, {ann: [], bo: []}, "Rain.", seconds=0.5)
    assert people(admin)["ann"]["warnings"] == []
    for _ in range(8):
        both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]}, seconds=0.5)
    assert people(admin)["ann"]["warnings"] == [
        "sent 8 of their last 16 answers faster than the sentence can be read"
    ]


def test_sending_work_back_opens_rounds_for_others(project, admin, ann, bo, cy, run_jobs):
    hasty = both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]}, seconds=0.1)
    calm = both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]}, seconds=9)
    both_answer(project, {ann: [SHOOTS], bo: []}, seconds=9)
    cy.answer(SHOOTS, queue="adjudicate")
    both_answer(project, {bo: [], cy: []}, seconds=0.1)
    url = f"{admin.base}/quality/people/{ann.user.pk}/send-back"
    assert admin.get(url).json() == {"hasty": 1, "unchecked": 2, "all": 3}
    assert admin.post(url, {"scope": "unchecked"}).status_code == 202
    assert run_jobs()[0].result == {"sent": 2}
    assert set(Sentence.objects.filter(stage="annotate", round=2)) == {hasty, calm}
    assert Label.objects.count() == 4
    assert ann.next() is None
    assert bo.next()
    Job.objects.update(state="queued")
    assert run_jobs()[0].result == {"sent": 0}


def test_a_script_archived_while_work_is_sent_back_is_skipped(project, ann, bo):
    done = [both_answer(project, {ann: [], bo: []}, f"Line {n}.") for n in range(3)]

    def archive_the_second(fraction, message):
        if fraction:
            set_visibility(done[1].script, Visibility.ARCHIVED)

    work = work_of(project, ann.user.pk, "all")
    assert send_work_back(project, work, ann.user, by=None, progress=archive_the_second) == 2
    assert set(Sentence.objects.filter(round=2)) == {done[0], done[2]}


def test_overruled_answers_are_a_share_of_the_same_work_after_archiving(
    project, admin, ann, bo, cy
):
    disputed = both_answer(project, {ann: [SHOOTS], bo: []})
    cy.answer(SHOOTS, queue="adjudicate")
    set_visibility(disputed.script, Visibility.ARCHIVED)
    assert (people(admin)["bo"]["overruled"], people(admin)["bo"]["compared"]) == (1, 1)


def test_work_that_an_auditor_confirmed_or_an_admin_corrected_is_checked(
    project, admin, ann, bo, cy
):
    audited, corrected, _ = (both_answer(project, {ann: [SHOOTS], bo: [SHOOTS]}) for _ in range(3))
    queue_audit(project, audited.pk, "Check")
    cy.answer(SHOOTS, queue="audit")
    corrections.apply(plan_edit(project, corrected.pk, [], None, None), "None", by=admin.member)
    counts = admin.get(f"{admin.base}/quality/people/{ann.user.pk}/send-back").json()
    assert (counts["unchecked"], counts["all"]) == (1, 3)
