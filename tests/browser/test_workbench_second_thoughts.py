"""The screen shows what is stored, and a slip can be taken back."""

import pytest
from playwright.sync_api import expect

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Assignment, Audit, Label
from extraction.events import events_from_json
from tests.browser.accessibility import assert_accessible
from tests.browser.desk import events, open_desk
from tests.browser.navigation import go
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, event

FIRE = "Exchange of Fire"
BEGUN = event(EXAMPLE, FIRE, "shoots", Attacker="Peter")


def accepted():
    return set(events_from_json(Label.objects.get().events))


def send_to_audit(project):
    sentence = Sentence.objects.get()
    Audit.objects.create(project=project, sentence=sentence, random=True)
    Sentence.objects.update(stage="audit")


@pytest.fixture
def adjudication(open_page, project, ann, bo, cy):
    """The two answers differ on the victim alone."""
    add_sentences(project, EXAMPLE)
    ann.answer(event(EXAMPLE, FIRE, "shoots", Attacker="Peter", Victim="Ruth"))
    bo.answer(BEGUN)
    return open_desk(open_page, cy, "adjudicate")


def test_a_difference_taken_after_a_change_of_type_is_stored(adjudication):
    desk = adjudication
    victim = desk.page.get_by_label("Differences").get_by_role("button", name="Victim Ruth")
    desk.mark("shoots", "Fight")
    desk.press("Escape")
    victim.click()
    expect(victim).to_have_attribute("aria-pressed", "true")
    desk.page.get_by_role("button", name="Remove the Victim Ruth").click()
    expect(victim).to_have_attribute("aria-pressed", "false")
    victim.click()
    desk.submit()
    assert accepted() == events(event(EXAMPLE, "Fight", "shoots", Attacker="Peter", Victim="Ruth"))


def test_undecided_differences_need_a_confirmation_that_a_slip_cannot_give(adjudication):
    desk, page = adjudication, adjudication.page
    asked = page.get_by_role("dialog")

    def holds():
        expect(asked).to_contain_text("1 difference undecided")
        assert_accessible(page)
        desk.press("Escape")
        expect(asked).to_have_count(0)
        assert not Label.objects.exists()

    desk.press("0", "0")
    holds()
    page.locator(".ed-submit").dblclick()
    holds()
    for _ in ("pressed", "and", "held"):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    holds()
    desk.press("Enter")
    desk.submit()
    assert accepted() == events(BEGUN)


def test_an_adjudication_can_be_taken_back(adjudication):
    desk = adjudication
    desk.press("0")
    desk.submit()
    assert accepted() == set()
    desk.press("<")
    desk.page.get_by_label("Differences").get_by_role("button", name="Victim Ruth").click()
    desk.submit()
    assert accepted() == events(event(EXAMPLE, FIRE, "shoots", Attacker="Peter", Victim="Ruth"))


def test_an_audit_asks_before_emptying_a_label_and_can_be_taken_back(open_page, project, cy):
    accept(add_sentences(project, EXAMPLE)[0], SHOOTS)
    send_to_audit(project)
    desk = open_desk(open_page, cy, "audit")
    desk.press("0")
    expect(desk.page.get_by_role("dialog")).to_contain_text("removes 1 event")
    desk.submit()
    assert accepted() == set()
    desk.press("<")
    desk.page.get_by_role("button", name="Start again from the label").click()
    desk.submit()
    assert accepted() == events(SHOOTS)


def test_an_auditors_note_is_headed_as_theirs(open_page, project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    ann.answer(BEGUN)
    bo.answer(BEGUN)
    send_to_audit(project)
    cy.answer(SHOOTS, queue="audit", note="Ruth is hit.")
    page = open_page(ann, "/p/movies/answers?show=overruled")
    expect(page.locator("article .notice")).to_have_text("Auditor's note: Ruth is hit.")


def test_a_refused_filter_verdict_gives_way_to_the_stored_one(open_page, project, ann, bo):
    add_sentences(project, "Mia shoots Rex.", screened=True)
    page = open_page(ann, "/p/movies/filter")
    row = page.locator(".work-hits > li")
    with page.expect_response("**/submit"):
        row.get_by_role("button", name="Keep").click()
    bo.next()
    row.get_by_role("button", name="Unusable").click()
    expect(page.get_by_role("alert")).to_contain_text("can no longer be corrected")
    expect(row.locator("[aria-pressed=true]")).to_contain_text("Keep")
    page.errors.clear()


def test_an_unsaved_correction_is_told_from_the_stored_answer(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    page = desk.page
    desk.mark("shoots", "Fight")
    desk.submit()
    desk.press("<")
    expect(page.get_by_text("Your earlier answer")).to_be_visible()
    desk.mark("shoots", "Death")
    go(page, "My answers")
    expect(page.locator(".work-hits mark")).to_have_attribute("data-label", "Fight")
    expect(page.locator(".work-hits")).to_contain_text("Unsaved changes")

    page.go_back()
    page.get_by_role("button", name="Previous").click()
    expect(page.get_by_text("Unsaved changes to your answer")).to_be_visible()
    expect(page.locator(".ed-name")).to_have_text("Death")
    page.get_by_role("button", name="Discard changes").click()
    page.get_by_role("button", name="Previous").click()
    expect(page.get_by_text("Your earlier answer")).to_be_visible()
    expect(page.locator(".ed-name")).to_have_text("Fight")
    assert Annotation.objects.count() == 1


def test_a_skip_is_undone_with_its_marks(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    desk.mark("shoots", FIRE, "Peter")
    with desk.page.expect_response("**/skip"):
        desk.press("-")
    desk.page.reload()
    desk.page.get_by_role("button", name="Undo skip").click()
    expect(desk.page.locator(".ed-prompt")).to_contain_text("Victim")
    assert set(desk.submit()) == events(BEGUN)
    assert Assignment.objects.get().state == "submitted"


def test_practice_keeps_marks_and_points_to_work_once_passed(open_page, project, admin, ann):
    [sentence] = add_sentences(project, EXAMPLE)
    accept(sentence, BEGUN)
    assert (
        admin.post(f"{admin.base}/practice/sentences", {"sentences": [sentence.pk]}).status_code
        < 300
    )
    project.practice_mark = 0.8
    project.save()
    desk = open_desk(open_page, ann, "practice")
    to_work = desk.page.get_by_role("link", name="Go to your work")
    desk.mark("shoots", FIRE, "Peter")
    desk.page.reload()
    expect(desk.page.locator(".ed-prompt")).to_contain_text("Victim")
    expect(to_work).to_have_count(0)
    desk.press("Enter")
    expect(to_work).to_be_visible()
    desk.press("Enter")
    expect(desk.page.locator(".ed-prompt")).to_contain_text("Pick a trigger")
    expect(to_work).to_be_visible()
