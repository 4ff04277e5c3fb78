"""Every page fits a phone."""

from types import SimpleNamespace

from annotator.accounts.models import User
from annotator.administration.demo_api import ADMIN, SLUG
from annotator.commands.demo import seed_demo
from annotator.corpus.models import Sentence
from annotator.learning.models import LearningState, ModelVersion
from tests.annotator.test_access import add_model
from tests.browser.test_navigation import SECTIONS

WIDTH = 375

# Tables of many figures may scroll inside their card. Those that one acts on may not.
_TOO_WIDE = """strict => [document.documentElement, ...document.querySelectorAll(
    strict ? ".card, .ed-work" : ".ed-work"
)].some(box => box.scrollWidth > box.clientWidth)"""


def test_no_page_scrolls_sideways(open_page, db):
    seed_demo()
    sentence = Sentence.objects.first()
    add_model(sentence.project)
    model = ModelVersion.objects.get()
    model.pk, model.version, model.folder = None, 2, "models/second"
    model.save()
    LearningState.objects.update_or_create(project=sentence.project, defaults={"live": model})
    admin = SimpleNamespace(user=User.objects.get(username=ADMIN))
    page = open_page(admin, "/", viewport={"width": WIDTH, "height": 667})
    details = [
        f"scripts/{sentence.script_id}",
        f"films/{sentence.film_id}",
        f"sentences/{sentence.pk}",
    ]
    too_wide = []
    for path in ["/", "/account", *(f"/p/{SLUG}/{end}" for end in ["", *SECTIONS, *details])]:
        page.goto(path)
        page.wait_for_selector("h1", state="attached")
        page.wait_for_selector(".loading", state="detached")
        if page.evaluate(_TOO_WIDE, path.endswith(("scripts", "models", "schema"))):
            too_wide.append(path)
    assert too_wide == []
