"""Time every page in Chromium, on a project where a tenth of the sentences have two annotations.

python -m benchmarks.pages DATASET [--sentences N] [--home FOLDER] [--runs N] [--only REGEX]
    [--screenshots FOLDER]

Each opening is a full load from `scenemark serve`, timed from the start of the navigation.
`screen_ms` ends with the last frame that changes what is in view at 1280 by 800, and `complete_ms`
with the first frame after every request has been answered. Both are medians of the runs after the
first, whose `complete_ms` is `first_ms`. `--home` keeps the project for the next run.
"""

import argparse
import json
import os
import re
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from annotator.commands.database import open_database
from benchmarks.installation import Installation
from extraction.events import Json

TARGET_MS = 300
JOBS, UNFINISHED = "/api/projects/large/jobs", ("queued", "running")
ROUTES = Path(__file__).parents[1] / "frontend/src/shell/routes.ts"
VARIANTS = (
    *("attention?tab=stuck", "attention?tab=films", "words?q=walk", "films/:id?tab=characters"),
    *(
        f"quality?tab={tab}"
        for tab in ("types", "audits", "links", "people", "hours", "pilots", "practice")
    ),
    *(
        "sentences?q=gun",
        "sentences?stage=accepted",
        "sentences?no_event=true",
        "sentences?page=1000",
    ),
)

# Runs before the page's own scripts, and sets `opened` to the two moments.
WATCH = """
{
  const plainFetch = fetch;
  let pending = 0, latest = 0, screen = 0;
  const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));
  const inView = (node) =>
    (node.tagName || node.data?.trim()) &&
    (node.tagName ? node : node.parentElement)?.getBoundingClientRect().top < innerHeight;
  const changed = async (records = []) => {
    const turn = ++latest;
    await new Promise(requestAnimationFrame);
    await pause(0);
    const drawn = performance.now();
    const touched = records.flatMap((r) => (r.addedNodes.length ? [...r.addedNodes] : r.target));
    if (touched.some(inView)) screen = drawn;
    await pause(150);
    const shows = (selector) => document.querySelector(selector);
    const whole = shows("h1, h2, .narrow .card") && !shows(".loading");
    if (turn === latest && !pending && whole) window.opened ??= [screen, drawn];
  };
  window.fetch = async (...given) => {
    pending += 1;
    try {
      const response = await plainFetch(...given);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      pending -= 1;
      changed();
    }
  };
  const watched = { childList: true, characterData: true, subtree: true };
  new MutationObserver(changed).observe(document, watched);
}
"""


def prepare(dataset: Path, sentences: int) -> tuple[list[str], dict[str, str]]:
    """Every address to open, and the cookie of an admin."""
    open_database()
    from django.conf import settings
    from django.test import Client

    from annotator.labelling.blindness import note_suggestions_seen
    from annotator.labelling.models import Label, Source
    from benchmarks.large_project import SLUG, find_or_build

    project = find_or_build(dataset, sentences)
    admin, film = project.members.get(user__username="admin"), project.films.earliest("pk")
    note_suggestions_seen(admin, [film.pk])  # the reader at its fullest
    decided = Label.objects.live(project).filter(
        source=Source.ADJUDICATED, sentence__stage="accepted"
    )
    ids = {
        "films": film.pk,
        "scripts": film.scripts.get().pk,
        "sentences": decided.latest("pk").pk,
    }
    ids["corrections"] = ids["sentences"]
    # Read from the app's own table, so that a new page cannot be left out.
    routes = re.findall(
        r'^  "?([\w/:-]*)"?: (?:{ \.\.\.)?(?:open|admin|task)\(', ROUTES.read_text(), re.MULTILINE
    )
    paths = [
        route if route.startswith("/") else f"/p/{SLUG}/{route}".rstrip("/")
        for route in (
            re.sub(r"(\w+)/:id", lambda m: f"{m[1]}/{ids[m[1]]}", r) for r in (*routes, *VARIANTS)
        )
    ]
    client = Client()
    client.force_login(admin.user)
    cookie = client.cookies[settings.SESSION_COOKIE_NAME]
    return [*paths, "/password", "/signin"], {"name": cookie.key, "value": cookie.value}


def open_once(page: Page, path: str) -> list[float]:
    # An earlier page may have started a job, which this one should not compete with.
    while any(j["state"] in UNFINISHED for j in page.request.get(JOBS).json()):
        page.wait_for_timeout(500)
    page.goto("/signin")  # from a blank tab, the time would include starting a browser process
    page.goto(path)
    return list(page.wait_for_function("() => window.opened", polling=100).json_value())


def measure(url: str, paths: list[str], cookie: dict[str, str], given: argparse.Namespace) -> Json:
    times, errors = {}, []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(base_url=url, viewport={"width": 1280, "height": 800})
        context.add_cookies([{**cookie, "url": url}])
        context.add_init_script(WATCH)
        page = context.new_page()
        page.on("console", lambda m: m.type == "error" and errors.append(f"{page.url}: {m.text}"))
        page.on("pageerror", lambda error: errors.append(f"{page.url}: {error}"))
        open_once(page, "/account")  # the server's first request loads its code
        for path in paths:
            first, *later = (open_once(page, path) for _ in range(1 + given.runs))
            screen, complete = (round(median(ms)) for ms in zip(*later, strict=True))
            times[path] = {
                "screen_ms": screen,
                "complete_ms": complete,
                "first_ms": round(first[1]),
            }
            print(path, times[path], file=sys.stderr)
            if given.screenshots:
                name = re.sub(r"\W+", "-", path).strip("-") or "home"
                page.screenshot(path=given.screenshots / f"{name}.png", full_page=True)
    over = {
        key: [path for path in times if times[path][key] > TARGET_MS]
        for key in ("screen_ms", "complete_ms", "first_ms")
    }
    return {
        "pages": times,
        "slowest": {key: max(each[key] for each in times.values()) for key in over},
        "over_target": over,
        "errors": errors,
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--home", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="")
    parser.add_argument("--screenshots", type=Path)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        served = Installation(given.home or Path(scratch))
        os.environ.update(served.environment)
        shutil.rmtree(
            served.folder / "home/cache", ignore_errors=True
        )  # so that a first load is one
        paths, cookie = prepare(given.dataset, given.sentences)
        with served.serving():
            chosen = [path for path in paths if re.search(given.only, path)]
            print(json.dumps(measure(served.url, chosen, cookie, given), indent=2))


if __name__ == "__main__":
    main()
