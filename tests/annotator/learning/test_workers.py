import re

import psutil

from annotator.core.storage import names_in
from annotator.jobs.models import Job
from tests.annotator.learning.studio import get, label, toys, wait
from tests.browser.accessibility import assert_accessible
from tests.services import until


def test_the_models_page_with_a_worker_that_is_killed_in_training(
    project, admin, install, workers, open_page
):
    from playwright.sync_api import expect

    first = install()
    stored = names_in(first.folder)
    until(lambda: get(admin, "learning")["preannotation"] is None)
    label(project, toys(100, "n"))
    wait(project, toys(5, "w"))
    page = open_page(admin, "/p/toys/models")
    page.get_by_role("button", name="Quick update").click()
    job = until(lambda: Job.objects.filter(kind="retrain", progress__gt=0).first())
    [child] = psutil.Process(int(re.findall(r":(\d+)", job.worker)[-1])).children()
    child.kill()

    card = page.get_by_role("region", name="Model", exact=True)
    expect(card).to_contain_text("Version 2", timeout=120_000)
    job.refresh_from_db()
    assert job.losses == 1 and names_in(first.folder) == stored
    expect(card).to_contain_text("This project has no test set")

    # The large scores are the live model's, so give the two models scores that differ.
    for model in project.models.all():
        model.report["scores"]["trigger_cls"]["f1"] = model.version / 10
        model.save()
    large = card.locator("[data-measure=trigger_cls] strong")
    live = get(admin, "learning")["live_version"]
    for version in (3 - live, live):
        page.get_by_role("button", name="Roll back" if version == 1 else "Make live").click()
        expect(page.get_by_role("heading", name=f"Version {version} in detail")).to_be_visible()
        expect(large).to_have_text(f"{10 * version}.0")
        expect(card.get_by_text("Version 2 is newer but is not live")).to_have_count(2 - version)
    page.get_by_label("Update the model automatically").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert get(admin, "learning")["choices"]["retrain_every"] == 200
    assert_accessible(page)
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 375")
