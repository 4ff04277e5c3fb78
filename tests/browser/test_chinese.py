"""A Chinese project, from its making to its export."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotator.projects.models import Project
from annotator.releases.exporting import export_labels
from tests.browser.accessibility import assert_accessible
from tests.browser.desk import open_desk

SHOT = "李雷用猎枪朝韩梅开火！"
SCRIPT = f"""\
1. 谷仓 夜 内
风很冷。{SHOT}
韩梅：别过来！

2. 院子 日 外
门牌上写着Ｂ１２，油漆已经剥落。
"""


def test_a_chinese_script_goes_from_import_to_export(admin, open_page, run_jobs, tmp_path):
    page = open_page(admin, "/")
    page.get_by_role("button", name="New project").click()
    page.get_by_label("Name", exact=True).fill("华语电影")
    expect(page.get_by_label("Language of the text")).to_have_value("zh")
    assert_accessible(page)
    page.get_by_role("button", name="Create project").click()
    page.wait_for_url("**/p/project")
    project, base = Project.objects.get(slug="project"), "/api/projects/project"
    admin.patch(base, {"filter_hits": False, "annotations_per_sentence": 1, "sample_share": 0})
    upload = SimpleUploadedFile("谷仓.txt", SCRIPT.encode("gb18030"))
    admin.post(f"{base}/imports", {"files": [upload]}, format="multipart")
    assert {job.state for job in run_jobs()} == {"done"}

    desk = open_desk(open_page, admin, slug="project")
    desk.shows(SHOT)
    desk.mark("开火", "Exchange of Fire", "李雷")
    desk.mouse = True
    desk.pick("韩梅"), desk.pick("猎枪")
    desk.submit()

    for typed in ("b12", "Ｂ１２", "１２，油漆", "12,油漆"):
        found = admin.get(f"{base}/sentences?q={typed}").json()["sentences"]
        assert [row["text"][:2] for row in found] == ["门牌"], typed
    project.refresh_from_db()
    export_labels(project, "duee", tmp_path)
    (row,) = map(json.loads, (tmp_path / "train.json").read_text("utf-8").splitlines())
    (event,) = row["event_list"]
    assert (event["trigger"], event["trigger_start_index"]) == ("开火", 8)
    roles = {each["role"]: each["argument"] for each in event["arguments"]}
    assert roles == {"Attacker": "李雷", "Victim": "韩梅", "Weapon": "猎枪"}
