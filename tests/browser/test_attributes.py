from playwright.sync_api import expect

from annotator.labelling.models import Label
from tests.browser.desk import events, open_desk
from tests.support import add_sentences, event, suggest

TEXT = "Mia never hits Rex, who tries to run to Rome."
HITS = event(TEXT, "Fight", "hits", Attacker="Mia", Victim="Rex")
RUNS = event(TEXT, "Travel", "run", Traveler="Rex", Destination="Rome")
NEVER = {**HITS, "attributes": {"Polarity": "negated"}}
TRIES = {**RUNS, "attributes": {"Modality": "attempted"}}
LAPTOP = {"width": 1280, "height": 640}


def test_attributes_are_added_marked_decided_and_retired(project, admin, ann, bo, cy, open_page):
    project.templates.all().delete()
    schema = open_page(admin, "/p/movies/schema")
    dialog = schema.get_by_role("dialog")
    for name in ("Polarity", "Modality"):
        schema.get_by_role("button", name="Add an attribute").click()
        dialog.get_by_role("button", name=name).click()
        dialog.get_by_role("button", name="Add", exact=True).click()
        dialog.wait_for(state="hidden")
    project.refresh_from_db()
    [sentence] = add_sentences(project, TEXT)
    suggest(sentence, HITS, TRIES)

    desk = open_desk(open_page, ann)
    desk.page.set_viewport_size(LAPTOP)
    chip = desk.page.locator(".ed-event").get_by_role("button", name="Polarity: negated").first
    key = chip.locator("kbd").text_content()
    desk.press(key, "Control+z")
    expect(chip).to_have_attribute("aria-pressed", "false")
    desk.press(key)
    expect(desk.page.locator(".ed-marks")).to_contain_text("Fight (negated)")
    expect(desk.page.locator(".ed-submit")).to_be_in_viewport(ratio=1)
    assert set(desk.submit()) == events(NEVER, TRIES)

    bo.answer(HITS, TRIES)
    desk = open_desk(open_page, cy, "adjudicate")
    choice = desk.page.get_by_role("button", name="Polarity negated")
    desk.press(choice.locator("kbd").text_content())
    assert set(desk.submit()) == events(NEVER, TRIES) == events(*Label.objects.get().events)

    history = open_page(admin, f"/p/movies/sentences/{sentence.pk}")
    expect(history.locator("main")).to_contain_text("negated")
    schema.get_by_role("button", name="Retire: Polarity").click()
    expect(dialog).to_contain_text("1 negated event is removed")
    dialog.get_by_role("button", name="Retire").click()
    expect(schema.get_by_role("table", name="Attributes")).not_to_contain_text("Polarity")
