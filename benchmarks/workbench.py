"""Label sentences in Chromium against a real server: actions a sentence, and the wait for the next.

    python -m benchmarks.workbench DATASET/dev.jsonl [--suggestions PREDICTED.jsonl]

PREDICTED comes from `scenemark predict`. Without it the suggestions are the labels themselves,
which shows the best case. A scripted annotator reads the keys off the screen, and never slips.
"""

import json
import os
import shutil
import statistics
from itertools import islice
from pathlib import Path
from typing import Any

import click
from playwright.sync_api import Browser, sync_playwright

from annotator.commands.database import open_database
from benchmarks.installation import installation
from extraction.events import Event, Json, Sentence, events_to_json
from extraction.formats.native import read_sentences
from tests.browser.bundle import bundle_bytes
from tests.browser.desk import Desk

READING_MS = 100  # before each sentence; nobody reads faster

# From the press that submits until the frame with the next sentence has been drawn.
STOPWATCH = """() => {
    window.waits = [];
    let pressedAt, shown = document.querySelector(".ed-text");
    for (const kind of ["keydown", "click"])
        addEventListener(kind, event => pressedAt = event.timeStamp, true);
    new MutationObserver(() => {
        const now = document.querySelector(".ed-text"), from = pressedAt;
        if (!now || now === shown) return;
        shown = now;
        requestAnimationFrame(() => {
            const {port1, port2} = new MessageChannel();
            port1.onmessage = () => waits.push(performance.now() - from);
            port2.postMessage(0);
        });
    }).observe(document.body, {childList: true, subtree: true});
}"""
LOADED = (
    "performance.getEntriesByType('resource').map(e => [e.name, e.duration, e.decodedBodySize])"
)


@click.command()
@click.argument("labelled", type=click.Path(exists=True, path_type=Path))
@click.option("--suggestions", type=click.Path(exists=True, path_type=Path))
@click.option("--sentences", "count", default=100, show_default=True)
def main(labelled: Path, suggestions: Path | None, count: int) -> None:
    sentences = list(islice({s.text: s for s in read_sentences(labelled)}.values(), count))
    offered = {s.text: s.events for s in read_sentences(suggestions or labelled)}
    kind = "a model's suggestions" if suggestions else "right suggestions"
    chromium = shutil.which("chromium")
    with installation() as served, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread.
        os.environ.update(served.environment, DJANGO_ALLOW_ASYNC_UNSAFE="1")
        open_database()
        url = served.url
        browser = playwright.chromium.launch(executable_path=chromium)
        runs = {
            "keyboard, no suggestions": run(browser, url, "a", sentences, {}, mouse=False),
            "mouse, no suggestions": run(browser, url, "b", sentences, {}, mouse=True),
            f"keyboard, {kind}": run(browser, url, "c", sentences, offered, mouse=False),
        }
    result = {"sentences": len(sentences), "javascript_bytes_in_all": bundle_bytes(), **runs}
    print(json.dumps(result, indent=2))


def prepare(slug: str, sentences: list[Sentence], offered: dict[str, tuple[Event, ...]]) -> Any:
    """A project with these sentences waiting. Gives the cookie of its annotator."""
    from django.conf import settings
    from django.test import Client

    from annotator.administration.projects import create_project
    from tests.support import Person, add_sentences, suggest

    project = create_project(slug, by=None)
    for row in add_sentences(project, *(sentence.text for sentence in sentences)):
        if row.text in offered:
            suggest(row, *events_to_json(offered[row.text], row.text))
    client = Client()
    client.force_login(Person(project, "annotator").user)
    return client.cookies[settings.SESSION_COOKIE_NAME]


def run(
    browser: Browser,
    url: str,
    slug: str,
    sentences: list[Sentence],
    offered: dict[str, tuple[Event, ...]],
    *,
    mouse: bool,
) -> Json:
    cookie = prepare(slug, sentences, offered)
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": url}])
    page.goto(f"{url}/p/{slug}/annotate")
    page.wait_for_selector(".ed-word")
    page.evaluate(STOPWATCH)
    desk, left = Desk(page, mouse=mouse), {sentence.text: sentence for sentence in sentences}
    while left:
        page.wait_for_timeout(READING_MS)
        sentence = left.pop(desk.text)
        if set(desk.label(sentence.events, offered.get(sentence.text, ()))) != set(sentence.events):
            raise click.ClickException(f"{sentence.id} was submitted with other events.")
    waits, loaded = page.evaluate("waits"), page.evaluate(LOADED)
    page.close()

    trips = [
        statistics.median(ms for name, ms, _ in loaded if name.endswith(end))
        for end in ("/submit", "/hold")
    ]
    return {
        "actions_per_sentence": round(desk.actions / len(sentences), 2),
        "next_sentence_ms_median": round(statistics.median(waits), 1),
        "next_sentence_ms_p95": round(statistics.quantiles(waits, n=20)[-1], 1),
        "wait_over_asking_the_server": round(statistics.median(waits) / sum(trips), 2),
        "javascript_bytes": sum(size for name, _, size in loaded if name.endswith(".js")),
    }


if __name__ == "__main__":
    main()
