"""A question becomes a precedent and a new version of the guidelines, all through the pages."""

from playwright.sync_api import expect

from annotator.labelling.models import Annotation, Audit
from tests.browser.accessibility import assert_accessible
from tests.browser.desk import open_desk
from tests.browser.navigation import go
from tests.support import EXAMPLE, SHOOTS, add_sentences

RULING = "Picking up a gun is no event. Only the shot is."
BOXES = """() => [".ed-card", ".ed-text", ".ed-panel", ".ed-submit"]
    .map(selector => JSON.stringify(document.querySelector(selector).getBoundingClientRect()))"""


def test_a_question_leads_to_a_precedent_and_new_guidelines(open_page, project, admin, ann, bo):
    project.templates.all().delete()
    admin.patch(admin.base, {"audit_share": 0})
    [asked] = add_sentences(project, EXAMPLE)
    held = ann.answer(SHOOTS)
    ann.post(f"/api/assignments/{held['id']}/flag", {"comment": "Is “picks up” an event too?"})
    bo.answer(SHOOTS)
    add_sentences(project, *(f"Mia shot lock {n}." for n in range(5)))

    lead = open_page(admin, "/p/movies/attention")
    lead.get_by_role("button", name="Reply").click()
    lead.get_by_label("Your reply").fill(RULING)
    lead.get_by_role("button", name="Send").click()
    expect(lead.get_by_text("No open flags")).to_be_visible()
    lead.goto(f"/p/movies/sentences/{asked.pk}")
    lead.get_by_role("button", name="Make a precedent").click()
    lead.get_by_role("button", name="Save").click()
    expect(lead.get_by_text("This is a precedent.")).to_be_visible()

    desk = open_desk(open_page, ann)
    page = desk.page
    page.wait_for_selector(".work-header .num")
    before = page.evaluate(BOXES)
    desk.pick("shot")
    expect(page.get_by_role("region", name="Precedents")).to_contain_text(RULING)
    assert page.evaluate(BOXES) == before
    desk.choose("Exchange of Fire")

    go(lead, "Guidelines")
    lead.get_by_role("button", name="Edit").click()
    source = lead.get_by_label("Guidelines in Markdown")
    changed = project.guidelines.replace("the one word that best says", "the first word that says")
    source.fill(f"{changed}\n## Exchange of Fire\n\nA shot at a thing counts too.\n")
    lead.get_by_label("What changed").fill("Shots at things count.")
    lead.get_by_role("button", name="Save").click()
    expect(lead.get_by_text("Version 2.")).to_be_visible()

    # She learns of it in the middle of a sentence, and finishes that one first.
    with page.expect_response("**/guidelines/changes*"):
        page.evaluate("dispatchEvent(new Event('focus'))")
    assert len(desk.submit()) == 1
    news = page.get_by_role("dialog", name="The guidelines have changed")
    expect(news).to_contain_text("A shot at a thing counts too.")
    assert_accessible(page)
    news.get_by_role("button", name="Go on").click()
    desk.submit("0")
    assert [a.guidelines_version for a in Annotation.objects.order_by("pk")][2:] == [1, 2]

    page.emulate_media(color_scheme="dark")
    go(page, "My work")
    expect(page.get_by_text("1 new reply")).to_be_visible()
    page.get_by_role("button", name="Read").click()
    expect(page.get_by_role("region", name="Your questions")).to_contain_text(RULING)
    expect(page.get_by_text("1 unread")).to_have_count(0)
    go(page, "Guidelines", "Precedents")
    expect(page.get_by_role("list", name="Precedents")).to_contain_text(RULING)
    page.get_by_role("searchbox").fill("dancing")
    expect(page.get_by_text("No precedent matches")).to_be_visible()

    go(lead, "Guidelines", "Changes")
    expect(lead.locator("ins").first).to_have_text("first")
    lead.get_by_role("button", name="Recheck older labels").click()
    expect(lead.get_by_role("list", name="Preview")).to_contain_text(EXAMPLE)
    lead.get_by_role("button", name="Send 1 label").click()
    expect(lead.get_by_text("1 label sent to audit")).to_be_visible()
    assert Audit.objects.get().reason == "Shots at things count."


def test_link_practice_and_pilots_tell_of_changed_guidelines_once(open_page, project, admin, ann):
    page = open_page(ann, f"/p/{project.slug}/work")
    news = page.get_by_role("dialog", name="The guidelines have changed")
    for number, name in enumerate(("link", "practice", "pilot"), 2):
        admin.patch(admin.base, {"guidelines": f"A rule for {name}."})
        page.goto(f"/p/{project.slug}/{name}")
        expect(news).to_contain_text(f"Version {number}")
        expect(news).not_to_contain_text(f"Version {number - 1}")
        with page.expect_response("**/guidelines/read"):
            news.get_by_role("button", name="Go on").click()
        expect(news).to_have_count(0)
