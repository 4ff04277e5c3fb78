from playwright.sync_api import expect

from annotator.corpus.models import Sentence
from tests.browser.accessibility import assert_accessible
from tests.services import until

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const name in files) dataTransfer.items.add(new File([files[name]], name));
    dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""
TITLE = "<img src=x onerror=alert(1)>"


def test_drop_report_edit_correct_and_delete(open_page, admin, run_jobs, barn):
    page = open_page(admin, "/p/movies/scripts")
    expect(page.get_by_text("No scripts yet")).to_be_visible()
    page.evaluate(DROP, {"barn.txt": barn.replace("Mia grabs", "🔥 Mia grabs"), "torn.pdf": "%PDF"})
    page.get_by_role("button", name="Import 2 files").click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    run_jobs()
    expect(page.get_by_text("torn.pdf is damaged")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("button", name="Edit Barn").click()
    page.get_by_role("dialog").get_by_label("Title").fill(TITLE)
    page.get_by_role("dialog").get_by_label("Split").select_option("dev")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name=TITLE).click()

    page.get_by_role("button", name="action", exact=True).first.click()
    page.get_by_role("button", name="fire").click()
    expect(page.locator(".script-sentence").nth(1)).to_have_text("fire axe.")
    assert Sentence.objects.get(text="fire axe.").split == "dev"
    assert_accessible(page)

    page.get_by_role("button", name="Remove barn.txt").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No scripts yet")).to_be_visible()


def test_a_dropped_folder_gives_every_script_inside(open_page, admin, tmp_path, chromium_only):
    (tmp_path / "more").mkdir()
    for name in ("a.txt", "README.md", ".DS_Store", *(f"more/{n}.txt" for n in range(120))):
        (tmp_path / name).write_text("Mia runs.")
    page = open_page(admin, "/p/movies/scripts")
    expect(page.get_by_role("form", name="Upload")).to_be_visible()
    chromium = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        chromium.send("Input.dispatchDragEvent", {"type": step, "x": 9, "y": 9, "data": dragged})
    expect(page.get_by_role("button", name="Import 121 files")).to_be_visible()


def test_the_scripts_pages_fit_a_phone(open_page, admin, script_url):
    page = open_page(admin, "/p/movies/scripts")
    page.set_viewport_size({"width": 360, "height": 700})
    for role, name in [("link", "Films"), ("link", "Scripts"), ("link", "Barn")]:
        page.get_by_role("main").get_by_role(role, name=name, exact=True).click()
        expect(page.get_by_role("button", name="Edit Barn")).to_be_visible()
        edit = until(page.get_by_role("button", name="Edit Barn").bounding_box)  # it is drawn anew
        assert edit["x"] + edit["width"] <= 360
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
