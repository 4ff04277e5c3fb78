"""Nothing that a person has entered is lost."""

from itertools import count

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.labelling.models import Annotation, Assignment, Flag
from tests.browser.desk import end_leases, events, open_desk
from tests.browser.navigation import sign_in_again
from tests.browser.network import hanging_once, intercept
from tests.support import EXAMPLE, SHOOTS, add_sentences, event, suggest, with_words

FIRE = "Exchange of Fire"


def test_a_draft_comes_back_after_an_outage_and_on_another_computer(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    add_sentences(project, "Rex waits.", "Mia waits.")
    intercept(desk.page, "**/api/**")
    desk.mark("shoots", FIRE, "Peter")
    desk.press("!")
    desk.page.keyboard.type("Half a thought")
    desk.page.unroute("**/api/**")
    desk.page.reload()
    desk.shows(EXAMPLE)
    desk.press("!")
    expect(desk.page.get_by_role("textbox")).to_have_value("Half a thought")
    desk.press("Escape")
    expect(desk.page.get_by_role("dialog")).to_have_count(0)
    desk.press("2")
    with desk.page.expect_response(lambda reply: "Victim" in (reply.request.post_data or "")):
        desk.pick("Ruth")
    desk.page.errors.clear()

    other = open_desk(open_page, ann)
    other.shows(EXAMPLE)
    wanted = event(EXAMPLE, FIRE, "shoots", Attacker="Peter", Victim="Ruth")
    assert set(other.submit()) == events(wanted)


def test_work_goes_on_offline_and_is_sent_after_the_tab_was_closed(open_page, project, ann):
    add_sentences(project, "One.", "Two.", "Three.")
    desk = open_desk(open_page, ann)
    page, seen = desk.page, set()
    page.context.set_offline(True)
    for _ in range(3):
        seen.add(desk.text)
        desk.press("Enter")
    assert len(seen) == 3
    expect(page.get_by_text("3 answers kept here")).to_be_visible()
    # Chromium ends the pretended outage just before a tab closes, and the tab could still send.
    page.evaluate("void (window.fetch = () => Promise.reject(new TypeError('offline')))")
    page.close()
    page.errors.clear()
    page.context.set_offline(False)
    assert not Annotation.objects.exists()

    page = page.context.new_page()
    page.goto("/p/movies/answers")
    expect(page.locator(".work-hits > li")).to_have_count(3)
    assert Annotation.objects.count() == 3


def test_a_submit_whose_reply_is_lost_makes_one_annotation(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)

    def lose_reply(route):
        route.fetch()
        route.abort()

    intercept(desk.page, "**/submit", lose_reply, times=1)
    desk.submit()
    assert Annotation.objects.count() == 1
    desk.page.errors.clear()


def test_a_submit_that_hangs_is_sent_again_and_holds_up_no_other(open_page, project, ann):
    add_sentences(project, "One.", "Two.", "Three.")
    desk = open_desk(open_page, ann)
    page, replies = desk.page, count(1)

    def is_second_answer(reply):
        return reply.url.endswith("/submit") and reply.ok and next(replies) == 2

    with hanging_once(page, "**/submit"), page.expect_response(is_second_answer):
        first = desk.text
        desk.press("Enter")
        expect(page.locator(".ed-text")).not_to_have_text(first)
        desk.press("Enter")
    assert Annotation.objects.count() == 2


def test_an_answer_outlives_an_expired_login(open_page, project, ann):
    ann.user.set_password("a long enough phrase")
    ann.user.save()
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    page = open_desk(open_page, ann).page
    Session.objects.all().delete()
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Sign in again")).to_be_visible()
    with page.expect_response(lambda reply: reply.url.endswith("/submit") and reply.ok):
        sign_in_again(page, "ann", "a long enough phrase")
    assert with_words(Annotation.objects.get().events) == [SHOOTS]
    page.errors.clear()


def test_a_late_autosave_does_not_undo_the_submit(open_page, project, ann):
    suggest(add_sentences(project, EXAMPLE)[0], SHOOTS)
    desk = open_desk(open_page, ann)
    delayed = []
    intercept(desk.page, "**/draft", lambda route: delayed.append(route))
    with desk.page.expect_request("**/draft"):
        desk.mark("shoots", "Death")
    desk.press("Escape")
    desk.mark("shoots", "Fight")
    desk.submit()
    with desk.page.expect_response("**/draft"):
        delayed[0].continue_()
    desk.page.get_by_role("link", name="My answers").click()
    desk.page.get_by_role("button", name="Correct").click()
    expect(desk.page.locator(".ed-name")).to_have_text("Fight")
    desk.page.errors.clear()


def test_leased_work_is_pending_and_a_late_submit_is_shown_and_kept(
    open_page, project, ann, bo, cy
):
    add_sentences(project, EXAMPLE)
    cy.answer(SHOOTS)
    late = open_desk(open_page, ann)
    late.mark("shoots", "Fight")
    intercept(late.page, "**/draft")

    waiting = open_page(bo, "/p/movies/annotate")
    expect(waiting.get_by_role("heading", name="Work is pending")).to_be_visible()
    end_leases()
    expect(waiting.locator(".ed-text")).to_have_text(EXAMPLE, timeout=15_000)

    late.press("Enter")
    for _ in ("at once", "after a reload"):
        expect(late.page.get_by_role("alert")).to_contain_text("does not count")
        expect(late.page.locator(".work-refused mark")).to_have_attribute("data-label", "Fight")
        late.page.reload()
    late.page.get_by_role("button", name="Dismiss").click()
    expect(late.page.get_by_role("alert")).to_have_count(0)
    assert Annotation.objects.get(assignment__user=ann.user).late
    late.page.errors.clear()


def test_a_type_renamed_in_mid_sentence_keeps_the_answer(open_page, project, ann, admin):
    for sentence in add_sentences(project, "Mia hits Rex.", "Rex hits Mia."):
        suggest(sentence, event(sentence.text, "Fight", "hits"))
    desk = open_desk(open_page, ann)
    desk.mark(desk.text.split()[0], "Fight")
    rename = {"action": "rename_type", "name": "Fight", "to": "Brawl", "schema_version": 1}
    assert admin.post(f"{admin.base}/schema/changes", rename).status_code < 300
    desk.submit()
    assert [each["type"] for each in Annotation.objects.get().events] == ["Brawl", "Brawl"]
    expect(desk.page.locator(".ed-name")).to_have_text("Brawl")  # the next sentence's suggestion
    desk.page.locator(".ed-word").first.click()
    expect(desk.page.locator('[data-type="Brawl"]')).to_be_visible()


def test_skip_flag_and_going_back(open_page, project, ann, bo):
    markup = "<img src=x onerror=alert(1)> =1+1"
    add_sentences(project, *(f"{markup} {word} runs." for word in ("Mia", "Rex", "Bo")))
    desk = open_desk(open_page, ann)
    page, skipped = desk.page, desk.text
    assert skipped.startswith(markup)
    desk.press("!")
    page.keyboard.type("see <b>this</b> - 0")
    desk.press("Enter")
    with page.expect_response("**/skip"):
        desk.press("-")
    assert Flag.objects.values_list("sentence__text", "comment").get() == (
        skipped,
        "see <b>this</b> - 0",
    )

    first = desk.text
    assert desk.submit("0") == ()
    second = desk.text
    desk.press("<")
    desk.shows(first)
    desk.mark("runs", "Travel")
    desk.submit()
    desk.shows(second)
    answers = [with_words(a.events, first) for a in Annotation.objects.order_by("pk")]
    assert answers == [[], [event(first, "Travel", "runs")]]

    while bo.answer()["sentence"]["text"] != first:
        pass
    desk.press("<")
    expect(page.get_by_text("can no longer be corrected")).to_be_visible()
    assert page.locator("main img").count() == 0


def test_leaving_hands_back_what_was_held_ahead(open_page, project, ann):
    add_sentences(project, "One.", "Two.")
    desk = open_desk(open_page, ann)
    shown = desk.text
    with desk.page.expect_response("**/release"):
        desk.page.get_by_role("link", name="Guidelines").click()
    assert Assignment.objects.get(state="leased").sentence.text == shown
