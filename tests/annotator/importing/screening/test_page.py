from playwright.sync_api import expect

from tests.support import accept, add_sentences, event


def test_write_a_template_from_a_proposal(project, admin, open_page, run_jobs):
    texts = ["Mia snipes at <b>Rex</b>.", "Rex snipes a look.", "Bo shoots."]
    missed, *_ = add_sentences(project, *texts, screened=True)
    accept(missed, event(missed.text, "Exchange of Fire", "snipes"))
    page = open_page(admin, "/p/movies/templates")
    page.get_by_text("No worker is running").wait_for()
    run_jobs()
    page.get_by_role("button", name="Show proposals").click()
    page.get_by_role("button", name="snipe 1 of 1").click()

    examples = page.get_by_role("list", name="Matching sentences").get_by_role("listitem")
    expect(examples).to_have_count(2)
    page.get_by_label("Pattern").fill("snipe but not (snipe")
    expect(page.get_by_role("alert")).to_contain_text("not closed")
    page.errors.clear()
    page.get_by_label("Pattern").fill("snipe but not snipe ... look")
    expect(examples).to_contain_text(["Mia snipes at <b>Rex</b>."])
    expect(examples).to_have_count(1)
    page.keyboard.press("Control+Enter")

    row = page.get_by_role("row").filter(has_text="snipe but not")
    expect(row).to_be_visible()
    run_jobs()
    expect(row).to_contain_text("100%")


def test_a_template_is_not_overwritten_or_deleted_unawares(project, admin, open_page):
    project.templates.all().delete()
    url = f"{admin.base}/templates"
    row = admin.post(url, {"type": "Travel", "pattern": "gallop"}).json()
    page = open_page(admin, "/p/movies/templates")
    page.get_by_role("button", name="gallop").click()
    admin.put(f"{url}/{row['id']}", {"type": "Travel", "pattern": "trot"})
    page.get_by_label("Pattern").fill("canter")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Travel · trot")
    page.errors.clear()
    page.get_by_role("button", name="Save").click()

    page.get_by_role("button", name="canter").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Keep it").click()
    assert project.templates.get().pattern == "canter"
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete the template").click()
    expect(page.get_by_text("There are no templates")).to_be_visible()
