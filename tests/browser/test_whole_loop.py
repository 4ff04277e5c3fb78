"""From a first start to an exported dataset: the built wheel, real workers, the default encoder."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from extraction.events import events_from_json, events_to_json
from extraction.formats.native import read_sentences
from tests.browser.accessibility import assert_accessible
from tests.browser.desk import Desk
from tests.browser.navigation import go

ROOT = Path(__file__).parents[2]
SCRIPT = ROOT / "annotator/commands/demo_data/the-last-ferry.fountain"
LABELS = {row.text: row.events for row in read_sentences(SCRIPT.with_name("model-labelled.jsonl"))}
SEQUEL = """\
          INT. LIGHTHOUSE - NIGHT

          Ivy walks to the door. She hands a lamp to
          the keeper. The keeper drinks his tea.

                              IVY
                    Is the ferry late?
"""


@pytest.fixture
def server(tmp_path):
    """`scenemark serve` from a wheel, with the checkout out of its reach."""
    source, site = tmp_path / "source", tmp_path / "site"
    left_out = shutil.ignore_patterns(".venv", ".git", "*_cache", "node_modules", "app", "tests")
    shutil.copytree(ROOT, source, ignore=left_out)
    (source / "frontend/node_modules").symlink_to(ROOT / "frontend/node_modules")
    install = [
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        source,
    ]
    subprocess.run([sys.executable, "-m", *install], check=True)
    environment = {**os.environ, "PYTHONPATH": str(site), "SCENEMARK_HOME": str(tmp_path / "home")}
    del environment["DJANGO_SETTINGS_MODULE"]
    command = [site / "bin/scenemark", "serve", "--port", "0"]
    options = {"env": environment, "cwd": tmp_path, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as process:
        yield process
        process.kill()


class Team:
    def __init__(self, browser, url):
        self.browser, self.url, self.errors = browser, url, []

    def join(self, link, name):
        page = self.browser.new_context(base_url=self.url).new_page()
        page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(link)
        page.get_by_label("Username").fill(name)
        for field in page.locator("input[type=password]").all():
            field.fill("a long passphrase")
        page.get_by_role("button", name="Create account").click()
        page.wait_for_selector(".shell")
        return page


def post(page, path, body=None):
    token = next(c["value"] for c in page.context.cookies() if c["name"] == "csrftoken")
    response = page.request.post(path, data=body or {}, headers={"X-CSRFToken": token})
    assert response.ok, response.text()
    return response.json() if response.status == 200 else None


def answer_by_api(page, queue, body, count=1000):
    texts = []
    while len(texts) < count and (work := post(page, f"/api/projects/films/queues/{queue}/next")):
        texts.append(work["sentence"]["text"])
        post(page, f"/api/assignments/{work['id']}/submit", body(texts[-1]))
    return texts


def right_answer(text):
    return {"events": events_to_json(LABELS[text], text)}


def open_queue(page, queue):
    page.goto(f"/p/films/{queue}")
    page.wait_for_selector(".ed-word")
    return Desk(page)


def upload(admin, path, title):
    go(admin, "Corpus", "Scripts")
    admin.set_input_files("input[type=file]", path)
    admin.get_by_label("Title", exact=True).fill(title)
    admin.get_by_label("Genre", exact=True).fill("adventure")
    admin.get_by_role("button", name="Import 1 file").click()
    expect(admin.get_by_text("Imported: 1")).to_be_visible(timeout=90_000)


def test_the_whole_loop(server, browser, tmp_path):
    # 1. The first start prints a link that makes the admin.
    url = re.search(r"http://[\d.:]+", server.stdout.readline())[0]
    team = Team(browser, url)
    admin = team.join(server.stdout.readline().split()[-1], "admin")

    # 2. A project, two invited people and a script.
    admin.get_by_label("Name").fill("Films")
    assert_accessible(admin)
    admin.get_by_role("button", name="Create project").click()
    people = []
    for name in ("first", "second"):
        go(admin, "Settings", "People")
        admin.get_by_role("button", name="Make an invitation link").click()
        people.append(team.join(admin.get_by_label("Send this link").input_value(), name))
    assert_accessible(admin)
    first, second = people
    upload(admin, SCRIPT, "The Last Ferry")

    # 3. The filter: one key discards, one keeps.
    first.goto("/p/films/filter")
    expect(first.locator(".work-hits > li").first).to_be_visible()
    for key, verdict in (("u", "unusable"), ("k", "keep")):
        with first.expect_response("**/submit") as caught:
            first.keyboard.press(key)
        assert (caught.value.status, caught.value.request.post_data_json["verdict"]) == (
            200,
            verdict,
        )
    go(first, "My work")
    assert len(answer_by_api(first, "filter", lambda text: {"verdict": "keep"})) > 100

    # 4. Two blind answers each. The first with an event gets two different ones.
    desk, answered = open_queue(first, "annotate"), []
    while not any(LABELS[text] for text in answered):
        answered.append(disputed := desk.text)
        desk.label(LABELS[disputed])
        expect(first.locator(".ed-text")).not_to_have_text(disputed)
    go(first, "My work")
    answered += answer_by_api(first, "annotate", right_answer, 50 - len(answered))
    slip = {disputed: {"events": []}}
    answer_by_api(second, "annotate", lambda text: slip.get(text) or right_answer(text), 55)
    desk = open_queue(admin, "adjudicate")
    desk.shows(disputed)
    desk.press("]" if "No event" in admin.get_by_label("Answer 1").inner_text() else "[")
    assert set(desk.submit()) == set(LABELS[disputed])

    # 5. The dashboard counts them, and a worker trains on them.
    go(admin, "Dashboard")
    expect(admin.get_by_role("main")).to_contain_text("Agreement")
    model = admin.get_by_role("region", name="Model", exact=True)
    model.get_by_role("button", name="Retrain").click()
    expect(model.get_by_role("button", name="Cancel")).to_be_visible()
    expect(model).to_contain_text("Version 1", timeout=400_000)
    expect(model.locator("[data-measure]")).to_have_count(4)

    # 6. Waiting sentences and a later script get suggestions, and annotators start from them.
    (tmp_path / "the-lighthouse.txt").write_text(SEQUEL)
    upload(admin, tmp_path / "the-lighthouse.txt", "The Lighthouse")
    go(admin, "Dashboard")
    expect(model).to_contain_text("Version 1")
    expect(model).not_to_contain_text("Pre-annotation", timeout=120_000)
    answer_by_api(admin, "filter", lambda text: {"verdict": "keep"})
    held = post(second, "/api/projects/films/queues/annotate/hold", {"count": 50})
    held += post(admin, "/api/projects/films/queues/annotate/hold", {"count": 50})
    suggested = {w["sentence"]["text"]: events for w in held if (events := w["suggestion"])}
    right = [t for t in suggested if LABELS.get(t)]
    right = [t for t in right if suggested[t][0]["type"] == LABELS[t][0].type]
    assert len(right) >= 10
    desk = open_queue(second, "annotate")
    while desk.text not in suggested:
        text = desk.text
        desk.submit("0")
        expect(second.locator(".ed-text")).not_to_have_text(text)
    shown = suggested[desk.text]
    assert {event.type for event in desk.submit()} == {event["type"] for event in shown}

    # 7. The accepted labels, in the native format.
    go(admin, "Datasets")
    with admin.expect_download(timeout=90_000) as download:
        admin.get_by_role("button", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        rows = map(json.loads, archive.read("films-jsonl/train.jsonl").splitlines())
        exported = {row["text"]: row["events"] for row in rows}
    assert len(exported) >= 50
    for text in answered:
        assert set(events_from_json(exported[text])) == set(LABELS[text])
    assert team.errors == []

    workers = psutil.Process(server.pid).children(recursive=True)
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    assert workers and not psutil.wait_procs(workers, timeout=10)[1]
