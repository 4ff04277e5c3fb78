"""The Link queue and the film's characters, in a browser."""

import pytest
from playwright.sync_api import expect

from annotator.labelling.linking.models import LinkAnswer
from tests.annotator.linkers import confirm, hold, in_film, linking_film
from tests.browser.accessibility import assert_accessible
from tests.browser.network import hanging_once, intercept
from tests.support import accept, event

LINK = "/p/movies/link"
CONFIRM = "**/confirm"


@pytest.fixture
def film(project, monkeypatch):
    film = linking_film(project, monkeypatch)
    dies = film.sentences.get(text="Rex dies.")
    accept(dies, event(dies.text, "Death", "dies", Victim="Rex"))
    accept(film.sentences.get(text="Rain falls."))
    return film


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shows(page, heading):
    expect(page.locator(".link-scene h2").first).to_contain_text(heading)


def names(page):
    return page.locator(".link-name")


def saved(page):
    expect(page.get_by_text("All saved")).to_be_visible()


def test_keys_change_links_and_enter_confirms_them(open_page, film, admin):
    page = open_page(admin, "/p/movies/work")
    page.get_by_role("region", name="Link").get_by_role("link").click()
    shows(page, "BARN")
    assert_accessible(page)
    press(page, "d")
    expect(names(page).nth(2)).to_have_text("REX ✓")
    press(page, "Shift+F")
    expect(names(page).nth(3)).to_have_text("nobody in the cast ✓")
    press(page, "Enter")
    shows(page, "ROAD")
    press(page, "Shift+G", "/")
    page.get_by_label("Name").fill("str")
    press(page, "Enter")
    expect(names(page).nth(4)).to_contain_text("STRANGER")
    expect(page.locator(".link-scene")).to_be_focused()
    press(page, "Enter")
    expect(page.get_by_text("Nothing to link")).to_be_visible()
    links = in_film(admin, film)
    assert links[1] == ({"She": "REX", "him": None}, "confirmed")
    assert links[4] == ({"Rex": "REX", "Attacker": "STRANGER"}, "confirmed")

    press(page, "<")
    shows(page, "ROAD")
    press(page, "<")
    shows(page, "BARN")
    press(page, "ArrowRight", "ArrowRight", "1", "Enter")
    expect(page.get_by_text("Nothing to link")).to_be_visible()
    assert in_film(admin, film)[1][0] == {"She": "MIA", "him": None}


def test_nothing_is_lost_to_a_reload_a_second_tab_or_an_outage(open_page, film, ann, admin):
    page = open_page(ann, LINK)
    shows(page, "BARN")
    press(page, "Shift+A")
    page.reload()
    expect(names(page).first).to_have_text("nobody in the cast ✓")
    other = page.context.new_page()
    other.goto(LINK)
    expect(names(other).first).to_have_text("nobody in the cast ✓")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    for tab in (page, other):
        intercept(tab, CONFIRM, lose_the_reply)
    press(other, "Enter")
    shows(page, "ROAD")
    expect(other.get_by_text("1 scene to send")).to_be_visible()
    other.close()
    press(page, "<")
    shows(page, "BARN")
    press(page, "Shift+S", "Enter")
    page.reload()
    page.unroute_all(behavior="ignoreErrors")
    shows(page, "ROAD")
    saved(page)
    assert in_film(admin, film)[0] == ({"Mia": None, "Rex": None}, "confirmed")
    assert LinkAnswer.objects.count() == 2
    page.errors.clear()


def test_a_confirmation_that_hangs_is_sent_again(open_page, film, ann):
    page = open_page(ann, LINK)
    shows(page, "BARN")
    with hanging_once(page, CONFIRM), page.expect_response(CONFIRM):
        press(page, "Enter")
    saved(page)
    assert LinkAnswer.objects.count() == 1


def test_an_answer_from_another_computer_is_not_replaced_unasked(open_page, film, ann, admin):
    page = open_page(ann, LINK)
    shows(page, "BARN")
    confirm(ann, hold(ann)[0], {"She": "REX"})
    press(page, "Shift+D", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("somewhere else")
    assert in_film(admin, film)[1][0]["She"] == "REX"
    page.get_by_role("button", name="Open my links").click()
    shows(page, "BARN")
    press(page, "Enter")
    shows(page, "ROAD")
    saved(page)
    assert in_film(admin, film)[1][0]["She"] is None
    page.errors.clear()


def test_an_admin_corrects_links_and_the_cast_from_the_film(open_page, film, admin):
    page = open_page(admin, f"/p/movies/films/{film.pk}")
    she = page.locator(".film-links bdi").first
    expect(she).to_have_text("She: MIA")
    page.get_by_role("link", name="Confirm links").first.click()
    shows(page, "BARN")
    press(page, "Enter")
    expect(she).to_have_text("✓ She: MIA")

    page.get_by_role("link", name="Who does what to whom").click()
    page.get_by_role("button", name="Edit cast").click()
    page.get_by_label("Rename MIA").click()
    page.get_by_label("New name for MIA").fill("Mia <b>Lee")
    press(page, "Enter")
    expect(page.get_by_label("Rename MIA <B>LEE")).to_be_visible()
    assert_accessible(page)
    press(page, "Escape")
    expect(page.get_by_role("table").first).to_contain_text("MIA <B>LEE")
    assert_accessible(page)
