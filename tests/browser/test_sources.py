from playwright.sync_api import expect

from annotator.jobs.models import Job
from annotator.learning import sources, starter
from annotator.learning.models import StarterModel
from tests.browser.accessibility import assert_accessible
from tests.support import EXAMPLE, SHOOTS, accept, add_sentences


def test_the_starters_build_is_followed_and_then_scored_beside_the_templates(
    open_page, project, admin, ann, bo, settings
):
    settings.STARTER = True
    add_sentences(project, EXAMPLE)
    ann.answer(SHOOTS), bo.answer(SHOOTS)
    texts = [f"{EXAMPLE} Take {n}." for n in range(50)]
    for sentence in add_sentences(project, *texts, film="dev film", split="dev"):
        accept(sentence, SHOOTS)
    starter.follow_starter()
    Job.objects.update(state="failed", error="The encoder could not be downloaded.")
    page = open_page(admin, "/p/movies/models")
    card = page.get_by_role("region", name="Model", exact=True)
    expect(card).to_contain_text("The encoder could not be downloaded.")
    card.get_by_role("button", name="Build the starter again").click()
    expect(card.get_by_role("progressbar", name="Quick starter")).to_be_visible()

    Job.objects.update(state="done")
    built = StarterModel.objects.create(stage="quick", edition="first", folder="starter/first")
    starter.follow_starter()
    found = {each.text: each.events for each in sources.dev_sentences(project)}
    sources.record_reading(project, "starter", found, schema_version=1, number=built.pk)
    Job.objects.filter(state="queued").update(state="running", progress=0.4, message="Training")
    expect(card).to_contain_text("A quick first version suggests events")
    page.reload()
    rows = page.get_by_role("region", name="Sources of suggestions").locator("tbody tr")
    expect(rows).to_have_text(
        [
            "The starter First choice100.0100.050 sentences0–",
            "Template hints Second choice100.0triggers only50 sentences1100%",
        ]
    )
    assert_accessible(page)
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 375")
