"""The concordance and corrections in a browser."""

import json

from playwright.sync_api import expect

from tests.annotator.scenes import both_answer
from tests.annotator.words import add_punches, correct, fight, label_of, readings, travel
from tests.browser.accessibility import assert_accessible
from tests.browser.navigation import go
from tests.support import SHOOTS, accept

HOME = "/p/movies"
# A choice in a list or a typed reason counts once, as does each click.
COUNT_ACTIONS = """
    window.actions = 0;
    for (const kind of ["click", "change"]) addEventListener(kind, () => window.actions++, true);
"""


def press(page, name):
    dialog = page.get_by_role("dialog")
    (dialog if dialog.count() else page).get_by_role("button", name=name, exact=True).click()


def test_one_error_is_put_right_everywhere_in_ten_actions(project, admin, open_page):
    add_punches(project, right=90, wrong=60, unmarked=3)  # more than a page of them
    page = open_page(admin, HOME)
    page.evaluate(COUNT_ACTIONS)
    go(page, "Corpus", "Words")
    mistaken = page.get_by_role("row", name="punch").get_by_role("link", name="Travel 60")
    expect(mistaken).to_be_visible()
    assert_accessible(page)
    mistaken.click()
    press(page, "Select all 60 that match")
    lefts = page.locator(".words-word").evaluate_all("all => all.map((a) => a.offsetLeft)")
    assert (len(lefts), len(set(lefts))) == (50, 1)
    assert_accessible(page)
    press(page, "Change type")
    expect(page.get_by_label("Traveler (60) becomes")).to_have_value("Attacker")
    page.get_by_label("Reason").fill("A punch is a Fight.")
    assert_accessible(page)
    press(page, "Change 60 labels")
    expect(page.get_by_text("Changed the type to Fight for “punch”")).to_be_visible()
    actions = page.evaluate("window.actions")
    print("Actions:", actions)
    assert actions <= 10
    assert readings(admin, "punch") == {("Fight", ""): 150, ("", ""): 3}

    press(page, "Undo")
    press(page, "Undo")
    expect(page.get_by_text("60 uses")).to_be_visible()


def test_a_selection_that_went_stale_is_refused(project, admin, open_page):
    [sentence] = add_punches(project, 0, 1, 0)
    page = open_page(admin, f"{HOME}/words?q=punch")
    page.get_by_label("Select: Mia").check()
    press(page, "Remove event")
    page.get_by_label("Reason").fill("No event.")
    expect(page.get_by_role("list", name="Preview")).to_contain_text("Traveler")
    correct(admin, {"action": "edit", "sentence": sentence.pk, "events": [fight(sentence.text)]})
    press(page, "Change 1 label")
    press(page, "Show the labels as they are now")
    expect(page.get_by_role("region", name="Uses")).to_contain_text("Fight")
    assert label_of(sentence) == [fight(sentence.text)]
    page.errors.clear()


def test_one_label_is_edited_and_an_export_imported(project, admin, open_page, run_jobs):
    [sentence] = add_punches(project, 0, 1, 0)
    accept(sentence, travel(sentence.text))
    page = open_page(admin, f"{HOME}/words?q=punch")
    page.get_by_role("link", name="Edit: Mia").click()
    page.get_by_role("button", name="No event").click()
    page.get_by_label("Reason").fill("Only a figure of speech.")
    press(page, "Change 1 label")
    expect(page.get_by_text("admin changed the label")).to_be_visible()
    assert label_of(sentence) == []

    go(page, "Corpus", "Corrections")
    row = {"id": f"train-{sentence.pk}", "document": "train", "text": sentence.text}
    content = json.dumps({**row, "events": [fight(sentence.text)]}).encode()
    file = {"name": "train.jsonl", "mimeType": "text/plain", "buffer": content}
    page.get_by_label("The corrected files").set_input_files(file)
    press(page, "Preview")
    expect(page.get_by_text("Reading")).to_be_visible()
    run_jobs()
    page.get_by_label("Reason").fill("Checked in a sheet.")
    press(page, "Change 1 label")
    expect(page.get_by_role("list", name="Corrections")).to_contain_text("from train.jsonl")
    assert label_of(sentence) == [fight(sentence.text)]
    assert_accessible(page)


def test_an_admin_says_once_that_they_never_annotate(project, admin, ann, open_page):
    sentence = both_answer(project, {ann: [SHOOTS]})
    page = open_page(admin, f"{HOME}/sentences/{sentence.pk}")
    press(page, "Reveal")
    page.get_by_label("I never annotate").check()
    press(page, "Reveal")
    expect(page.get_by_text("ann annotated it")).to_be_visible()
    go(page, "My work")
    press(page, "Annotate again")
    press(page, "Annotate again")
    expect(page.get_by_role("button", name="I never annotate")).to_be_visible()
