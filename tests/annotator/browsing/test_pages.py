"""The dashboard, browsing and quality pages in a browser."""

from playwright.sync_api import expect

from annotator.labelling.models import Flag
from tests.annotator.scenes import HALF, add_film, both_answer
from tests.browser.accessibility import assert_accessible
from tests.browser.desk import Desk
from tests.browser.navigation import go
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences

MARKUP = "<img src=x onerror=alert(1)>"
HOME = "/p/movies"


def press(page, name):
    dialog = page.get_by_role("dialog")
    (dialog if dialog.count() else page).get_by_role("button", name=name, exact=True).click()


def test_empty_pages_say_what_to_do(admin, open_page):
    page = open_page(admin, HOME)
    expect(page.get_by_role("link", name="Upload a script")).to_be_visible()
    assert_accessible(page)
    for entry, tab, said in [
        ("Dashboard", "Attention", "No open flags"),
        ("Corpus", "Sentences", "No sentences yet"),
        ("Corpus", "Films", "No films yet"),
        ("Dashboard", "Quality", "No shared sentences"),
    ]:
        go(page, entry, tab)
        expect(page.get_by_text(said)).to_be_visible()
    page.get_by_role("link", name="Audits", exact=True).click()
    expect(page.get_by_text("There is no estimate")).to_be_visible()


def test_the_dashboard_leads_to_quality_in_depth(project, admin, ann, bo, open_page):
    for other in [SHOOTS] * 7 + [HALF]:
        both_answer(project, {ann: [SHOOTS], bo: [other]}, seconds=0.1)
    page = open_page(admin, HOME)
    for said in ("1 sentence waits for a third person", "No worker is running", "ann sent 8 of"):
        expect(page.get_by_text(said)).to_be_visible()
    expect(page.get_by_role("region", name="Agreement")).to_contain_text("88%Whole events")
    expect(page.get_by_role("button", name="Retrain")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="In depth").click()
    figures = page.locator(".stat strong").filter(visible=True)
    expect(figures).to_have_text(["100%", "98%"])
    page.get_by_text("More measures").click()
    expect(page.get_by_role("row", name="ann and bo")).to_contain_text("87.5%")
    assert_accessible(page)
    page.get_by_role("link", name="Types and roles").click()
    expect(page.get_by_role("row", name="Weapon")).to_contain_text("14 of 15")


def test_search_then_send_back(project, admin, open_page):
    add_film(project)
    page = open_page(admin, f"{HOME}/sentences")
    page.get_by_label("Type").select_option("Fight")
    page.get_by_role("searchbox").fill("she")
    expect(page.get_by_text("1 sentence", exact=True)).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Select all on this page").check()
    press(page, "Send back")
    page.get_by_label("Reason").fill(MARKUP)
    press(page, "Send back")
    expect(page.get_by_text("1 sentence sent back.")).to_be_visible()
    page.locator(".browse-text").click()
    expect(page.locator("blockquote")).to_have_text(MARKUP)
    assert_accessible(page)


def test_a_sealed_comment_is_revealed_at_a_stated_cost(project, admin, ann, bo, open_page):
    add_sentences(project, MARKUP)
    ann.post(f"/api/assignments/{ann.answer()['id']}/flag", {"comment": "ZEBRA"})
    page = open_page(admin, f"{HOME}/attention")
    press(page, "Reveal")
    expect(page.get_by_role("dialog")).to_contain_text("never be given this sentence")
    assert "ZEBRA" not in page.content()
    assert_accessible(page)
    press(page, "Reveal")
    expect(page.get_by_text("ZEBRA")).to_be_visible()
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    press(page, "Resolve")
    expect(page.get_by_text("No open flags")).to_be_visible()
    assert Flag.objects.get().resolved_at and admin.next() is None


def test_reading_a_film_and_downloading_it(project, admin, open_page, run_jobs):
    add_film(project, MARKUP)
    page = open_page(admin, f"{HOME}/films")
    page.get_by_role("link", name=MARKUP).click()
    triggers = page.locator(".film-script .trigger")
    expect(triggers).to_have_text(["hits", "hits", "shoots", "hits"])
    press(page, "Show suggestions")
    press(page, "Show suggestions")
    expect(page.locator(".trigger.suggested")).to_have_text("dies")
    assert_accessible(page)
    press(page, "Edit cast")
    page.get_by_label("This name").fill("Stranger")
    page.get_by_label("means").fill("Rex")
    press(page, "Merge")
    expect(page.get_by_label("Remove the alias STRANGER")).to_be_visible()
    press(page, "Close")
    page.get_by_role("combobox", name="Character").select_option("REX")
    expect(triggers).to_have_text(["hits", "hits", "shoots", "hits", "dies"])
    press(page, "Download events")
    press(page, "Download")
    expect(page.get_by_text("No worker is running")).to_be_visible()
    with page.expect_download() as download:
        run_jobs()
    assert download.value.suggested_filename == "barn-events.xlsx"


def test_a_new_person_passes_the_practice(project, admin, ann, open_page):
    [sentence] = add_sentences(project, EXAMPLE)
    accept(sentence, SHOOTS)
    admin.post(f"{admin.base}/practice/sentences", {"sentences": [sentence.pk]})
    setup = open_page(admin, f"{HOME}/quality?tab=practice")
    setup.get_by_label("New people must pass").select_option("0.8")
    expect(setup.get_by_role("row", name="ann")).to_contain_text("Not yet")

    page = open_page(ann, f"{HOME}/practice")
    desk = Desk(page)
    desk.shows(EXAMPLE)
    desk.press("0")
    expect(page.get_by_text("You missed the Exchange of Fire event")).to_be_visible()
    assert_accessible(page)
    desk.press("Enter")
    desk.shows(EXAMPLE)
    desk.mark("shoots", SHOOTS["type"], "Peter", "Ruth", "pistol")
    desk.press("Enter")
    expect(page.get_by_text("You have passed")).to_be_visible()
