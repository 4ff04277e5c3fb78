from playwright.sync_api import expect

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Audit, Label
from extraction.events import events_from_json
from tests.browser.accessibility import assert_accessible, serious_findings
from tests.browser.bundle import bundle_bytes
from tests.browser.desk import events, open_desk
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences, event

TEXT = "The police car explodes as Mia runs to the pier and opens fire on Rex, who screams."
BLAST = event(TEXT, "Destruction", "explodes", Object="police car")
RUN = event(TEXT, "Travel", "runs", Traveler="Mia", Destination="pier")
SHOT = event(TEXT, "Exchange of Fire", "opens fire", Attacker="Mia", Victim="Rex")
SCREAM = event(TEXT, "Outburst", "screams", Agent="Rex")
OTHERWISE = (
    event(TEXT, "Destruction", "explodes", Object="car"),
    event(TEXT, "Chase", "runs", Victim="Mia"),
    event(TEXT, "Exchange of Fire", "fire", Attacker="Mia", Victim="Rex", Place="pier"),
    SCREAM,
)


def accepted():
    return set(events_from_json(Label.objects.get().events))


def test_the_filter_takes_one_key_a_hit_across_pages(open_page, project, ann):
    add_sentences(project, *(f"Mia shoots robot {n}." for n in range(10)), screened=True)
    page = open_page(ann, "/p/movies/filter")
    expect(page.locator(".work-hits mark")).to_have_text(["shoots"] * 8)
    first, second = page.locator(".work-text").all_text_contents()[:2]
    for key in ("k", "k", "ArrowUp", "ArrowUp", "u", "ArrowUp", "n"):
        page.keyboard.press(key)
    assert_accessible(page)
    for key in "k" * 8:
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="Go and annotate")).to_be_visible(timeout=15_000)
    verdicts = dict(
        Annotation.objects.order_by("pk").values_list("assignment__sentence__text", "verdict")
    )
    assert (verdicts.pop(first), verdicts.pop(second)) == ("unusable", "no_event")
    assert list(verdicts.values()) == ["keep"] * 8


def test_the_adjudicator_decides_each_difference_with_one_key(open_page, project, ann, bo, cy):
    add_sentences(project, TEXT)
    ann.answer(BLAST, RUN, SHOT)
    bo.answer(*OTHERWISE)
    desk = open_desk(open_page, cy, "adjudicate")
    page = desk.page
    expect(page.locator(".ed-name")).to_have_text(["#1 Destruction", "#2 Exchange of Fire"])
    expect(page.locator(".ed-roles bdi")).to_have_text(["Mia", "Rex"])
    expect(page.locator(".work-differences > li")).to_have_count(5)
    assert not {"ann", "bo"} & set(page.inner_text("main").split())
    anns, bos = "12" if "Travel" in page.get_by_label("Answer 1").inner_text() else "21"

    desk.press(bos, "Control+z", anns, anns, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("3 differences undecided")
    assert_accessible(page)
    page.reload()
    expect(page.locator(".ed-prompt")).to_contain_text("difference 3 of 5")
    desk.press(anns, anns, bos, ";")
    page.keyboard.type("Nobody pursues her.")
    desk.press("Enter")
    desk.submit()
    assert accepted() == events(BLAST, RUN, SHOT, SCREAM)

    page = open_page(bo, "/p/movies/answers?show=overruled")
    expect(page.locator("article")).to_contain_text("Nobody pursues her.")
    expect(page.locator("article .type-badge").nth(1)).to_have_text("Chase")
    assert not serious_findings(page)


def test_the_adjudicator_may_take_one_answer_whole_and_rewrite_it(open_page, project, ann, bo, cy):
    add_sentences(project, EXAMPLE)
    ann.answer(event(EXAMPLE, "Exchange of Fire", "shoots", Attacker="Peter", Victim="Ruth"))
    bo.answer()
    desk = open_desk(open_page, cy, "adjudicate")
    desk.press("]" if "No event" in desk.page.get_by_label("Answer 1").inner_text() else "[", "3")
    desk.pick("pistol")
    desk.submit()
    assert accepted() == events(SHOOTS)


def test_an_audit_opens_on_the_accepted_label(open_page, project, cy):
    [sentence] = add_sentences(project, EXAMPLE)
    accept(sentence, {**SHOOTS, "type": "Fight"})
    Audit.objects.create(project=project, sentence=sentence, random=False, reason="odd type")
    Sentence.objects.update(stage="audit")
    desk = open_desk(open_page, cy, "audit")
    expect(desk.page.locator(".editor")).to_contain_text("odd type")
    desk.mark("shoots", "Exchange of Fire")
    desk.submit()
    assert accepted() == events(SHOOTS)


def test_guidelines_are_edited_in_place_and_stay_text(open_page, project, admin):
    source = """# Rules
<script>alert(1)</script> [bad](javascript:alert) [good](https://example.org) 1 \\< 2

| Type | Label |
| --- | --- |
| Fight | a **blow** |
| Travel | a journey |

## Fight
1. Slaps count.
   - Even soft ones.

## Other
- A Fight may end in Death.
- Ignore the camera.
"""
    add_sentences(project, EXAMPLE)
    page = open_page(admin, "/p/movies/guidelines")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Guidelines in Markdown").fill(source)
    page.reload()
    expect(page.get_by_label("Guidelines in Markdown")).to_have_value(source)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Edit")).to_be_visible()
    expect(page.locator(".prose > p")).to_have_text(
        "<script>alert(1)</script> [bad](javascript:alert) good 1 < 2"
    )
    expect(page.locator(".prose a")).to_have_text(["good"])
    expect(page.locator(".prose ol ul li")).to_have_text(["Even soft ones."])
    assert_accessible(page)

    desk = open_desk(open_page, admin)
    desk.mark("shoots", "Fight")
    desk.press("?")
    expect(desk.page.locator(".ed-guideline .prose > *")).to_have_text(
        ["Label: a blow", "Slaps count. Even soft ones.", "A Fight may end in Death."]
    )


def test_an_annotator_gets_only_the_work_pages(open_page, project, ann):
    page = open_page(ann, "/p/movies")
    expect(page.get_by_role("heading", name="No sentence is waiting")).to_be_visible()
    expect(page.get_by_role("link", name="Settings")).to_have_count(0)
    page.goto("/p/movies/settings")
    expect(page.get_by_role("heading", name="for the project's admins")).to_be_visible()
    add_sentences(project, EXAMPLE)
    page.get_by_role("link", name="Go to your work").click()
    expect(page.get_by_role("region", name="Annotate")).to_contain_text("1 at this stage")
    assert_accessible(page)


def test_annotating_loads_little_and_only_from_this_host(open_page, project, ann, live_server):
    add_sentences(project, EXAMPLE)
    page = open_desk(open_page, ann).page
    sizes = dict(
        page.evaluate(
            "performance.getEntriesByType('resource').map(e => [e.name, e.decodedBodySize])"
        )
    )
    assert all(url.startswith(live_server.url) for url in sizes)
    assert 10_000 < sum(size for url, size in sizes.items() if url.endswith(".js")) <= 150_000


def test_all_scripts_together_stay_small():
    assert 10_000 < bundle_bytes() <= 500_000  # 100,000 of them are markdown-it's
