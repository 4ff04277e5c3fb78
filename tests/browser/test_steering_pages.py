"""Priorities, pilots and hours in a browser."""

from playwright.sync_api import expect

from annotator.quality.pilots.models import PilotAnswer
from tests.annotator.quality.test_pilots import TEXTS, answer_all
from tests.annotator.scenes import HALF
from tests.browser.accessibility import assert_accessible
from tests.browser.navigation import go
from tests.browser.network import intercept
from tests.support import SHOOTS, add_sentences

HOME = "/p/movies"


def press(page, name):
    dialog = page.get_by_role("dialog")
    (dialog if dialog.count() else page).get_by_role("button", name=name, exact=True).first.click()


def test_a_pilot_goes_through_an_outage_to_a_precedent(project, admin, ann, bo, cy, open_page):
    add_sentences(project, *TEXTS)
    lead = open_page(admin, f"{HOME}/quality?tab=pilots")
    press(lead, "Start a pilot")
    lead.get_by_label("Name").fill("Gunfire")
    lead.get_by_role("spinbutton").fill("3")
    press(lead, "Start")
    expect(lead.get_by_text("3 sentences are sealed")).to_be_visible()

    page = open_page(ann, f"{HOME}/work")
    page.get_by_role("link", name="Go to the pilot").click()
    page.get_by_role("region", name="Editor").get_by_text("shoots", exact=True).first.click()
    page.get_by_role("button", name="Exchange of Fire").click()
    page.reload()
    intercept(page, "**/pilots/work/*")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("2 left")).to_be_visible()
    page.get_by_role("button", name="No event").click()
    expect(page.get_by_text("2 answers kept here")).to_be_visible()
    page.reload()
    expect(page.get_by_text("1 left")).to_be_visible()
    assert not PilotAnswer.objects.exists()
    page.unroute("**/pilots/work/*")
    page.get_by_role("button", name="No event").click()
    expect(page.get_by_text("No pilot is waiting")).to_be_visible()
    page.wait_for_function(
        "() => !Object.keys(localStorage).some((key) => key.includes('/pilot/'))"
    )
    page.errors.clear()
    given = PilotAnswer.objects.order_by("item")
    assert [len(each.events) for each in given] == [1, 0, 0] and all(a.seconds for a in given)

    answer_all(bo, [SHOOTS], [HALF], [])
    answer_all(cy, [SHOOTS], [SHOOTS], [])
    expect(lead.get_by_role("region", name="Pilot")).to_contain_text("ann (")  # with no reload
    press(lead, "Reveal")
    press(lead, "Reveal")
    expect(lead.get_by_role("row", name="ann and bo")).to_contain_text("1 of 3")
    assert_accessible(lead)
    press(lead, "Label it another way")
    press(lead, "Back to the pilot")
    lead.get_by_role("button", name="Choose").nth(2).click()
    lead.get_by_label("Why").fill("The pistol is the weapon.")
    lead.get_by_label("Use it for practice").check()
    press(lead, "Settle")
    expect(lead.get_by_role("dialog")).to_have_count(0)
    assert project.precedents.get().pk == project.practice_sentences.get().pk

    ann.answer(seconds=70), bo.answer(seconds=40)
    lead.get_by_role("link", name="Hours", exact=True).click()
    expect(lead.get_by_role("row", name="bo")).to_contain_text("40 s")
    with lead.expect_download() as download:
        lead.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename.startswith("movies-hours-")

    go(lead, "Corpus", "Films")
    press(lead, "As usual")
    lead.get_by_label("Paused").check()
    for name in "ann", "bo":
        lead.get_by_label(name, exact=True).check()
    press(lead, "Save")
    expect(lead.get_by_role("button", name="Paused · Only ann, bo")).to_be_visible()
    lead.goto(f"{HOME}/attention?tab=films")
    expect(lead.get_by_text("train, 1 waiting")).to_be_visible()
