import zipfile

import pytest
from playwright.sync_api import expect

from tests.annotator.label_files import ROWS, rows_of, save


@pytest.mark.usefixtures("transactional_db")
def test_import_export_and_release_from_the_page(admin, open_page, run_jobs, tmp_path):
    def work(button):
        with page.expect_response(lambda response: response.status == 202):
            button.click()
        run_jobs()

    def preview(*rows):
        page.get_by_label("Labelled files").set_input_files(save(tmp_path / "train.jsonl", *rows))
        work(page.get_by_role("button", name="Preview"))

    page = open_page(admin, "/p/movies/datasets")
    page.get_by_label("Accepted, to train on").check()
    preview(ROWS["train"][0], {"id": "<img src=x>"})
    expect(page.get_by_text("train.jsonl, line 2:")).to_be_visible()
    preview(*ROWS["train"])
    work(page.get_by_role("button", name="Import 2 sentences"))
    expect(page.get_by_text("Imported 2 sentences: 2 accepted.")).to_be_visible()

    with page.expect_download() as download:
        work(page.get_by_role("button", name="Download"))
    with zipfile.ZipFile(download.value.path()) as archive:
        assert rows_of(archive.read("movies-jsonl/train.jsonl")) == ROWS["train"]

    for name in ("v1", "v2"):
        page.get_by_label("Name", exact=True).fill(name)
        work(page.get_by_role("button", name="Freeze a release"))
        expect(page.get_by_role("rowheader", name=name)).to_be_visible()
    page.get_by_role("button", name="Card").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Every label was imported")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Compare two").click()
    work(page.get_by_role("button", name="Compare", exact=True))
    expect(page.get_by_role("dialog")).to_contain_text("2 unchanged")
