import json

from playwright.sync_api import expect

from tests.support import Person


def test_the_second_admin_to_save_the_guidelines_keeps_their_text(project, admin, open_page):
    pages = [open_page(p, "/p/movies/guidelines") for p in (admin, Person(project, "rex", "admin"))]
    first, second = pages
    for page, text in zip(pages, ("First.", "Second."), strict=True):
        page.get_by_role("button", name="Edit").click()
        page.get_by_label("Guidelines in Markdown").fill(text)
    first.get_by_role("button", name="Save").click()
    expect(first.get_by_role("button", name="Edit")).to_be_visible()
    second.get_by_role("button", name="Save").click()
    for _ in range(2):
        expect(second.get_by_label("The newer guidelines")).to_have_value("First.")
        expect(second.get_by_label("Guidelines in Markdown")).to_have_value("Second.")
        expect(second.locator("main details")).to_contain_text("1 line that yours lacksFirst.")
        second.reload()
    second.errors.clear()  # the 409
    assert admin.get(admin.base).json()["guidelines"] == "First."

    second.get_by_role("button", name="Replace theirs with mine").click()
    expect(second.get_by_role("button", name="Edit")).to_be_visible()
    assert admin.get(admin.base).json()["guidelines"] == "Second."


def test_stale_settings_keep_the_edit_and_show_the_other_persons(project, admin, open_page):
    page = open_page(admin, "/p/movies/settings")
    page.get_by_label("Lease (minutes)").fill("45")
    admin.patch(admin.base, {"lease_minutes": 10, "audit_share": 0.2})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Someone else set this to 10.")).to_be_visible()
    expect(page.get_by_label("Lease (minutes)")).to_have_value("45")
    expect(page.get_by_label("Audit of agreed")).to_have_value("20")
    page.errors.clear()  # the 409
    page.get_by_role("button", name="Save again").click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    project.refresh_from_db()
    assert (project.lease_minutes, project.audit_share) == (45, 0.2)


def test_a_password_link_from_people_signs_its_person_in(admin, ann, open_page):
    page = open_page(admin, "/p/movies/people")
    page.get_by_role("button", name="Reset password: ann").click()
    hers = open_page(None, page.get_by_label("Send this link to ann").input_value())
    for field in hers.locator("[type=password]").all():
        field.fill("a long passphrase")
    hers.get_by_role("button", name="Save and sign in").click()
    expect(hers.get_by_role("heading", name="Projects")).to_be_visible()

    admin.delete(f"{admin.base}/people/{ann.user.pk}")
    for path in "/", "/p/movies/work":
        hers.goto(path)
        expect(hers.get_by_text("You were removed from Movies.")).to_be_visible()
    hers.errors.clear()  # the 404
    page.goto("/p/movies/log")
    expect(page.get_by_text("Removed ann from the project.")).to_be_visible()


def test_the_new_project_form_speaks_of_the_chosen_schema(admin, open_page, tmp_path):
    (tmp_path / "drugs.json").write_text(json.dumps({"event_types": {}}))
    page = open_page(admin, "/")
    page.get_by_role("button", name="New project").click()
    expect(page.locator("main form")).to_contain_text("movie scenes")
    page.get_by_label("Another schema").set_input_files(tmp_path / "drugs.json")
    expect(page.locator("main form")).to_contain_text("event types and roles in drugs.json")
    expect(page.locator("main form")).not_to_contain_text("movie scenes")
