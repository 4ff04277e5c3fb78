from playwright.sync_api import expect

from tests.support import accept, add_sentences, event


def test_rename_a_type_then_add_one_and_send_sentences_back(project, admin, open_page, run_jobs):
    [sentence] = add_sentences(project, "Mia kicks Rex and waltzes off.")
    accept(sentence, event(sentence.text, "Fight", "kicks"))
    page = open_page(admin, "/p/movies/schema")
    dialog = page.get_by_role("dialog")
    key = page.get_by_label("Key for the type Fight").get_attribute("placeholder")

    page.get_by_role("button", name="Rename: Fight").click()
    page.get_by_label("New name").fill("Brawl")
    expect(dialog).to_contain_text("This changes 1 accepted label.")
    page.keyboard.press("Enter")
    dialog.wait_for(state="hidden")  # until then, the page behind it takes no typing
    expect(page.get_by_label("Key for the type Brawl")).to_have_value(key)

    page.get_by_label("Key for the type Brawl").fill("9")
    with page.expect_response("**/schema/looks"):
        page.keyboard.press("Tab")

    page.get_by_role("button", name="Add an event type").click()
    dialog.get_by_label("Name").fill("Dance")
    dialog.get_by_label("Agent").check()
    dialog.get_by_role("button", name="Add").click()
    page.get_by_label("Words that signal it").fill("waltz")
    expect(dialog).to_contain_text("1 finished sentence")
    dialog.get_by_role("button", name="Send back").click()
    dialog.wait_for(state="hidden")
    run_jobs()
    expect(page.get_by_text("Sent back 1 sentence.")).to_be_visible()
    project.refresh_from_db()
    assert project.schema.event_types["Dance"] == ("Agent",)
    assert project.looks["types"]["Brawl"]["key"] == "9"


def test_keys_and_colours_set_since_the_page_opened_are_kept(project, admin, open_page):
    page = open_page(admin, "/p/movies/schema")
    key = page.get_by_label("Key for the type Fight")
    expect(key).to_be_visible()
    admin.patch(f"{admin.base}/schema/looks", {"types": {"Fight": {"colour": "#123456"}}})
    key.fill("9")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Not saved: the key 9 for Fight.")).to_be_visible()
    expect(page.get_by_label("Colour of the type Fight")).to_have_value("#123456")
    expect(key).to_have_value("")
    page.errors.clear()  # the 409
    page.get_by_role("button", name="Save mine now").click()
    expect(key).to_have_value("9")

    admin.patch(f"{admin.base}/schema/looks", {"types": {"Chase": {"key": "8"}}})
    page.get_by_role("button", name="Rename: Fight").click()
    page.get_by_label("New name").fill("Brawl")
    page.get_by_role("dialog").get_by_role("button", name="Rename").click()
    expect(page.get_by_label("Key for the type Brawl")).to_have_value("9")
    project.refresh_from_db()
    assert project.looks["types"]["Brawl"] == {"key": "9", "colour": "#123456"}
    assert project.looks["types"]["Chase"]["key"] == "8"
