from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.navigation import go, sign_in_again

# Addresses that the manual gives, and that people have bookmarked.
SECTIONS = [
    "work",
    "filter",
    "annotate",
    "adjudicate",
    "audit",
    "answers",
    "guidelines",
    "changes",
    "precedents",
    "practice",
    "scripts",
    "templates",
    "schema",
    "sentences",
    "films",
    "attention",
    "quality",
    "models",
    "datasets",
    "people",
    "settings",
    "log",
]


def entries(page):
    return page.get_by_role("navigation", name="Main").get_by_role("link")


def test_an_annotator_has_three_entries(open_page, ann):
    page = open_page(ann, "/p/movies")
    expect(entries(page)).to_have_text(["My work", "My answers", "Guidelines"])
    go(page, "My work", "Adjudicate")
    expect(page).to_have_title("Adjudicate · Scenemark")


def test_eight_entries_and_their_tabs_lead_an_admin_to_every_page(open_page, admin):
    page = open_page(admin, "/p/movies")
    expect(entries(page)).to_have_count(8)
    reached = set()
    for entry in entries(page).all():
        entry.click()
        expect(entry).to_have_attribute("aria-current", "page")
        for link in [entry, *page.locator(".page-tabs a").all()]:
            reached.add(link.get_attribute("href"))
    assert reached >= {"/p/movies", *(f"/p/movies/{section}" for section in SECTIONS)}


def test_an_expired_login_says_so_and_keeps_what_was_typed(open_page, project, admin):
    admin.user.set_password("a long enough phrase")
    admin.user.save()
    page = open_page(admin, "/p/movies/guidelines")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Guidelines in Markdown").fill("Label what happens on screen.")
    Session.objects.all().delete()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_have_text("Your sign-in has expired.")

    sign_in_again(page, admin.user.username, "a long enough phrase")
    expect(page.get_by_role("link", name="Sign in again")).to_have_count(0)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Edit")).to_be_visible()
    project.refresh_from_db()
    assert project.guidelines == "Label what happens on screen."
    page.errors.clear()


def test_a_missing_thing_shows_the_servers_reason(open_page, admin):
    reason = admin.get("/api/projects/movies/sentences/999").json()["detail"]
    page = open_page(admin, "/p/movies/sentences/999")
    expect(page.get_by_role("alert")).to_have_text(reason)
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    page.errors.clear()
