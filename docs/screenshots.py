"""Retake the pictures in the docs, on the demo's data: `python docs/screenshots.py [STARTER]`.

STARTER is the `starter` folder of an installation that has built it, which saves building it again.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect, sync_playwright

IMAGES = Path(__file__).parent / "images"
TRAINING_MS = 1_800_000


def take(page: Page) -> None:
    page.goto("/")
    model = page.get_by_role("region", name="Model", exact=True)
    expect(model).to_contain_text("It suggests events", timeout=TRAINING_MS)
    expect(model.get_by_role("progressbar")).to_have_count(0, timeout=TRAINING_MS)
    page.reload(wait_until="networkidle")
    expect(model).to_contain_text("It suggests events", timeout=TRAINING_MS)
    page.get_by_text("A tour of the demo").click()
    page.screenshot(path=IMAGES / "dashboard.png")

    page.set_viewport_size({"width": 1280, "height": 680})
    page.goto("/p/demo/annotate", wait_until="networkidle")
    while page.locator(".ed-roles bdi").count() < 3:
        text = page.inner_text(".ed-text")
        page.get_by_role("button", name=re.compile("^Skip")).click()
        expect(page.locator(".ed-text")).not_to_have_text(text, use_inner_text=True)
    page.screenshot(path=IMAGES / "editor.png")

    for queue in ("filter", "adjudicate"):
        page.goto(f"/p/demo/{queue}", wait_until="networkidle")
        page.screenshot(path=IMAGES / f"{queue}.png")

    page.goto("/p/demo/words?q=give&marked=trigger&type=Conversation")
    expect(page.get_by_role("region", name="Uses")).to_be_visible(timeout=TRAINING_MS)
    expect(page.get_by_text(re.compile(r"^Reading \d"))).to_have_count(0, timeout=TRAINING_MS)
    page.get_by_role("button", name="Select all 2").click()
    page.get_by_role("button", name="Change type").click()
    page.get_by_label("Reason").fill("A thing changes hands, so this is a Handover.")
    expect(page.get_by_role("button", name="Change 2 labels")).to_be_enabled(timeout=60_000)
    page.screenshot(path=IMAGES / "correction.png")

    page.goto("/p/demo/films")
    page.get_by_role("link", name="The Last Ferry").click()
    page.wait_for_load_state("networkidle")
    expect(page.get_by_role("heading", name="The Last Ferry")).to_be_visible()
    page.screenshot(path=IMAGES / "film.png")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "annotator.commands", "serve", "--demo", "--port", "0"]
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        for starter in sys.argv[1:]:
            shutil.copytree(starter, Path(home, "demo", "starter"))
        environment = {**os.environ, "SCENEMARK_HOME": home}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as demo:
            try:
                assert demo.stdout is not None
                [url] = re.findall(r"http://[\d.:]+", demo.stdout.readline())
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                take(browser.new_page(base_url=url, viewport={"width": 1280, "height": 900}))
            finally:
                demo.terminate()


if __name__ == "__main__":
    main()
