"""One person's work is the same in every tab and on every computer, whatever else changes."""

import json

from playwright.sync_api import expect

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Assignment
from tests.browser.desk import Desk, end_leases, events, open_desk, second_tab
from tests.browser.navigation import go
from tests.browser.network import intercept
from tests.support import EXAMPLE, SHOOTS, add_sentences, event

FIRE = "Exchange of Fire"
BEGUN = event(EXAMPLE, FIRE, "shoots", Attacker="Peter")
FURTHER = event(EXAMPLE, FIRE, "shoots", Attacker="Peter", Victim="Ruth")


def types_stored():
    return [[each["type"] for each in row.events] for row in Annotation.objects.order_by("pk")]


def change_schema(admin, **change):
    version = admin.get(admin.base).json()["schema_version"]
    reply = admin.post(f"{admin.base}/schema/changes", {**change, "schema_version": version})
    assert reply.status_code < 300, reply.json()


def cut_off(page):
    intercept(page, "**/api/**")


def reconnect(page):
    page.unroute("**/api/**")
    page.errors.clear()


def saving(page, words):
    """Waits for the server to have a draft with these words in it."""
    return page.expect_response(
        lambda reply: reply.url.endswith("/draft") and words in reply.request.post_data
    )


def test_a_second_tab_follows_the_marks_and_moves_on_with_the_first(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    other = Desk(second_tab(desk.page))
    other.shows(EXAMPLE)
    desk.mark("shoots", FIRE, "Peter")
    expect(other.page.locator(".ed-prompt")).to_contain_text("Victim")
    desk.submit()
    expect(other.page.locator(".ed-text")).to_have_count(0)
    other.press("Enter")
    go(other.page, "My answers")
    expect(other.page.locator(".work-hits mark")).to_have_text(["Peter", "shoots"])
    assert types_stored() == [[FIRE]]
    desk.page.errors.clear()  # the other tab's copy of a draft may race with the submit


def test_a_second_filter_tab_moves_on_with_the_first(open_page, project, ann):
    add_sentences(project, "Mia shoots Rex.", "Rex shoots Mia.", screened=True)
    page = open_page(ann, "/p/movies/filter")
    expect(page.locator(".work-hits > li")).to_have_count(2)
    other = second_tab(page)
    expect(other.locator(".work-hits > li")).to_have_count(2)
    with page.expect_response("**/submit"):
        page.keyboard.press("k")
    expect(other.locator(".work-hits > li").first).to_have_attribute("data-verdict", "keep")
    other.keyboard.press("n")
    expect(other.get_by_role("link", name="Go and annotate")).to_be_visible(timeout=15_000)
    assert [row.verdict for row in Annotation.objects.order_by("pk")] == ["keep", "no_event"]
    assert Assignment.objects.filter(state="submitted").count() == 2


def test_an_answer_from_another_computer_is_not_replaced_by_a_stray_key(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    stale = open_desk(open_page, ann)
    ann.answer(SHOOTS)
    stale.press("Enter")
    refusal = stale.page.get_by_role("alert")
    expect(refusal).to_contain_text("another computer")
    expect(refusal.locator("p", has_text="Stored").locator("mark")).to_have_count(4)
    assert types_stored() == [[FIRE]]
    stale.page.errors.clear()


def test_an_offline_answer_shows_in_the_other_tab_and_its_correction_wins(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    first = open_desk(open_page, ann)
    second = Desk(second_tab(first.page))
    second.shows(EXAMPLE)
    cut_off(first.page)
    cut_off(second.page)
    first.mark("shoots", "Fight")
    first.press("Enter")
    expect(second.page.get_by_text("1 answer kept here")).to_be_visible()
    first.page.close()

    second.press("<")
    expect(second.page.locator(".ed-name")).to_have_text("Fight")
    second.mark("shoots", "Death")
    second.press("Enter")
    reconnect(second.page)
    second.page.reload()
    go(second.page, "My answers")
    expect(second.page.locator(".work-hits mark")).to_have_attribute("data-label", "Death")
    assert types_stored() == [["Death"]]
    second.page.errors.clear()


def test_leaving_a_second_tab_takes_nothing_from_the_first(open_page, project, ann, bo, cy):
    add_sentences(project, "Mia runs.", "Rex runs.", "Bo runs.")
    desk = open_desk(open_page, ann)
    other = second_tab(desk.page)
    other.wait_for_selector(".ed-word")
    desk.submit("0")
    in_use = desk.text
    go(other, "Guidelines")
    expect(other.get_by_role("heading", name="Guidelines", level=1)).to_be_visible()
    other.wait_for_load_state("networkidle")
    for person in (bo, cy):
        person.post(f"{person.base}/queues/annotate/hold", {"count": 3})
    desk.mark("runs", "Travel")
    desk.submit()
    assert not Annotation.objects.get(assignment__sentence__text=in_use).late
    assert Assignment.objects.filter(user=ann.user, state="leased").count() == 1
    desk.page.errors.clear()


def test_after_its_lease_ends_a_sentence_comes_back_with_its_marks(open_page, project, ann, bo):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    cut_off(desk.page)
    desk.mark("shoots", FIRE, "Peter")
    others = add_sentences(project, *(f"Robot {n} waits." for n in range(5)))
    Sentence.objects.filter(pk__in=[each.pk for each in others]).update(rank=-5)
    bo.post(f"{bo.base}/queues/annotate/hold", {"count": 5})
    end_leases(user=ann.user)
    reconnect(desk.page)
    desk.page.reload()
    desk.shows(EXAMPLE)
    assert set(desk.submit()) == events(BEGUN)
    desk.page.errors.clear()


def test_a_half_marked_sentence_that_has_gone_to_others_says_so(open_page, project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    with saving(desk.page, "Attacker"):
        desk.mark("shoots", FIRE, "Peter")
    cut_off(desk.page)  # a later draft would renew the lease
    end_leases()
    bo.answer(SHOOTS)
    cy.answer(SHOOTS)
    add_sentences(project, "Rex waits.")
    reconnect(desk.page)
    desk.page.reload()
    expect(desk.page.get_by_role("alert")).to_contain_text("gone on without you")
    expect(desk.page.locator(".ed-roles bdi")).to_have_text(["Peter"])
    desk.page.get_by_role("button", name="Go on to the next").click()
    desk.shows("Rex waits.")
    desk.page.errors.clear()


def test_the_newer_draft_wins_on_returning_to_the_first_computer(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    home = open_desk(open_page, ann)
    with saving(home.page, "Attacker"):
        home.mark("shoots", FIRE, "Peter")
    office = open_desk(open_page, ann)
    office.press("2")
    with saving(office.page, '"start":37'):
        office.pick("Ruth")
    home.page.reload()
    expect(home.page.locator(".ed-prompt")).to_contain_text("Weapon")
    assert set(home.submit()) == events(FURTHER)


def test_marks_that_lose_to_another_computers_can_be_had_back(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    home, office = open_desk(open_page, ann), open_desk(open_page, ann)
    with saving(office.page, "Fight"):
        office.mark("shoots", "Fight")
    home.mark("shoots", FIRE, "Peter")
    expect(home.page.get_by_role("alert")).to_contain_text("Some marks were not saved")
    expect(home.page.locator(".ed-name")).to_have_text("Fight")
    home.page.get_by_role("button", name="Use these marks").click()
    assert set(home.submit()) == events(BEGUN)
    home.page.errors.clear()


def test_decisions_and_the_note_follow_to_another_computer(open_page, project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS)
    bo.answer(BEGUN)
    home = open_desk(open_page, cy, "adjudicate")
    home.press("1", ";")
    with saving(home.page, "See rule 4"):
        home.page.keyboard.type("See rule 4")
    office = open_desk(open_page, cy, "adjudicate")
    expect(office.page.locator(".ed-prompt")).to_contain_text("difference 2 of 2")
    expect(office.page.get_by_label("Note")).to_have_value("See rule 4")


def test_a_schema_change_keeps_the_marks_the_prompt_and_undo(open_page, project, ann, admin):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    intercept(desk.page, "**/draft")
    desk.mark("shoots", FIRE, "Peter")
    change_schema(admin, action="add_role", name="Bystander", concept="Person")
    change_schema(admin, action="rename_role", name="Victim", to="Target")
    change_schema(admin, action="rename_type", name=FIRE, to="Gunfight")
    desk.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(desk.page.locator(".ed-prompt")).to_contain_text("Pick the Target")
    desk.press("Control+z", "Control+y")
    expect(desk.page.locator(".ed-name")).to_have_text("Gunfight")
    desk.pick("Ruth")

    change_schema(admin, action="rename_role", name="Attacker", to="Shooter")
    desk.page.reload()
    expect(desk.page.locator(".ed-prompt")).to_contain_text("Pick the Weapon")
    wanted = event(EXAMPLE, "Gunfight", "shoots", Shooter="Peter", Target="Ruth")
    assert set(desk.submit()) == events(wanted)
    desk.page.errors.clear()


def test_a_type_retired_while_marked_is_the_annotators_to_decide(open_page, project, ann, admin):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    desk.mark("shoots", "Fight", "Peter")
    change_schema(admin, action="retire_type", name="Fight")
    desk.press("Enter")
    expect(desk.page.locator(".work-refused")).to_contain_text("Fight")
    desk.page.get_by_role("button", name="Edit").click()
    expect(desk.page.get_by_role("alert")).to_contain_text("the type Fight (retired)")
    desk.press("Enter")
    expect(desk.page.locator(".ed-roles bdi")).to_have_text(["Peter"])
    assert types_stored() == []
    desk.mark("shoots", FIRE)
    assert set(desk.submit()) == events(BEGUN)
    desk.page.errors.clear()


def test_an_answer_resent_after_a_restore_lands_on_no_other_sentence(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    desk = open_desk(open_page, ann)
    cut_off(desk.page)
    desk.mark("shoots", "Fight")
    desk.press("Enter")
    # As after a restore, the assignment's id has been given out again.
    [other] = add_sentences(project, "Mia walks to the end of the pier and waits there for Rex.")
    Assignment.objects.update(sentence=other)
    Sentence.objects.update(taken=0, holder=0)
    Sentence.objects.filter(pk=other.pk).update(taken=1, holder=ann.user.pk)
    reconnect(desk.page)
    expect(desk.page.get_by_role("alert")).to_contain_text("meant for another sentence")
    assert types_stored() == []
    desk.page.errors.clear()


def test_an_answer_that_version_0_1_left_unsent_is_sent(open_page, project, ann):
    add_sentences(project, EXAMPLE)
    old = ("id", "queue", "schema_version", "sentence", "suggestion", "near_misses", "answer")
    assignment = ann.next()
    entry = {
        "key": "1-2-3",
        "order": 1,
        "action": "submit",
        "assignment": {name: assignment[name] for name in old},
        "body": {"events": [SHOOTS], "note": "", "seconds": 4.5, "schema_version": 1},
    }
    page = open_page(ann, "/")
    key = f"scenemark/{ann.user.pk}/ann/movies/outbox/1-2-3"
    page.evaluate("([key, entry]) => localStorage.setItem(key, entry)", [key, json.dumps(entry)])
    page.goto("/p/movies/answers")
    expect(page.locator(".work-hits mark")).to_have_count(4)
    assert (types_stored(), Annotation.objects.get().seconds) == ([[FIRE]], 4.5)
    assert page.evaluate("key => localStorage.getItem(key)", key) is None
