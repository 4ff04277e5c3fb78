"""Import a labelled dataset, press Retrain in Chromium, upload an unseen script, and export."""

import json
import shutil
import time
from pathlib import Path

import click
from playwright.sync_api import expect, sync_playwright

from benchmarks.installation import installation

EXISTING = click.Path(exists=True, path_type=Path)
HOUR_MS = 3_600_000


@click.command()
@click.argument("dataset", type=EXISTING)
@click.argument("script", type=EXISTING)
@click.option("--keep", type=click.Path(path_type=Path), help="Copy the data folder here.")
def main(dataset: Path, script: Path, keep: Path | None) -> None:
    """Print the test scores, and the first suggestions that an annotator gets for SCRIPT."""
    with installation() as served, sync_playwright() as playwright:
        served.run("project", "create", "films")
        served.run("import", "films", dataset, "--accept-labels")
        admin = served.person("admin", "films", "admin")
        admin.call("PATCH", admin.project, json={"filter_hits": False})

        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(served.run("user", "reset", "admin").strip())
        for field in page.locator("input[type=password]").all():
            field.fill("only for this benchmark")
        page.get_by_role("button").click()
        page.goto(f"{served.url}/p/films")
        start = time.perf_counter()
        page.get_by_role("button", name="Retrain").click()
        expect(page.locator("[data-measure]")).to_have_count(4, timeout=HOUR_MS)
        trained = time.perf_counter()

        admin.wait(admin.upload(script))
        while admin.call("GET", f"{admin.project}/learning")["preannotation"]:
            time.sleep(1)
        suggested = time.perf_counter()
        held = admin.call("POST", f"{admin.project}/queues/annotate/hold", json={"count": 20})
        model = admin.call("GET", f"{admin.project}/models/1")
        exported = served.run("export", "films", "--out", served.folder / "export")
        if keep:
            shutil.copytree(served.folder / "home", keep)
    result = {
        "retrain_s": round(trained - start),
        "upload_to_suggestions_s": round(suggested - trained),
        "dev_f1": {name: round(s["f1"], 4) for name, s in model["scores"].items()},
        "test_f1": {name: round(s["f1"], 4) for name, s in model["test_scores"].items()},
        "notes": model["notes"],
        "exported": json.loads(exported),
        "suggestions": {
            work["sentence"]["text"]: [
                f"{e['type']}: {e['trigger']['text']}"
                + "".join(f", {a['role']} {a['text']}" for a in e["arguments"])
                for e in work["suggestion"] or ()
            ]
            for work in held
        },
    }
    click.echo(json.dumps(result, indent=1, ensure_ascii=False))


if __name__ == "__main__":
    main()
