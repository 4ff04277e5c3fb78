import json
import shutil

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.administration.people import set_role
from annotator.administration.projects import create_project
from annotator.commands import main
from annotator.core.storage import names_in
from annotator.labelling.models import Suggestion
from annotator.learning import training_data
from annotator.learning.versions import delete_old_weights
from extraction.schema import Schema
from extraction.training.recipe import Recipe
from tests.annotator.learning.studio import get, toys, wait
from tests.browser.accessibility import assert_accessible
from tests.support import Person, add_sentences

OTHER = Schema(
    ("person",),
    {"attacker": "person", "Target": "person"},
    {"Brawl": ("attacker", "Target"), "Kiss": ()},
)


@pytest.fixture
def zipped(toy_model, tmp_path):
    return shutil.make_archive(tmp_path / "toy", "zip", toy_model[0].parent, toy_model[0].name)


@pytest.fixture
def other(project, admin):
    """The same admin, in a project with other names."""
    return Person(create_project("other", by=None, name="Other", schema=OTHER), "admin", "admin")


def upload(person, content):
    file = SimpleUploadedFile("toy.zip", content)
    return person.post(f"{person.base}/model-imports", {"file": file}, format="multipart")


def confirm(person, preview, **names):
    return person.post(f"{person.base}/model-imports/confirm", {"token": preview["token"], **names})


def imported(*arguments):
    result = CliRunner().invoke(main, ["model", "import", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_an_upload_is_previewed_mapped_and_suggests(admin, other, zipped, run_jobs):
    project = other.member.project
    add_sentences(project, "Mia hits Rex with the knife .", "Zoe enters the barn .")
    with open(zipped, "rb") as file:  # noqa: PTH123
        preview = upload(other, file.read()).json()
    assert preview["types"] == {"Fight": None, "Travel": None}
    assert (preview["roles"]["Attacker"], preview["roles"]["Victim"]) == ("attacker", None)
    assert "would find nothing" in confirm(other, preview).json()["detail"]
    assert "no event type 'War'" in confirm(other, preview, types={"Fight": "War"}).json()["detail"]
    assert confirm(admin, preview).status_code == 409  # it was for another project

    names = {"types": {"Fight": "Brawl"}, "roles": {"Victim": "Target"}}
    assert confirm(other, preview, **names).json()["id"] == confirm(other, preview).json()["id"]
    assert [job.error for job in run_jobs() if job.error] == []
    live = get(other, "learning")["live"]
    assert live["imported_from"] == "toy.zip" and "training text is unknown" in live["notes"][0]
    [fight], travel = (each.events for each in Suggestion.objects.order_by("pk"))
    assert (fight["type"], travel) == ("Brawl", [])
    assert {argument["role"] for argument in fight["arguments"]} == {"attacker", "Target"}
    assert get(other, "models")["payoff"]["gain_per_doubling"] is None


def test_the_command_makes_a_model_live_only_if_it_is_no_worse(
    project, admin, install, toy_model, zipped, tmp_path, monkeypatch
):
    install()
    assert imported("toys", zipped, "--dry-run")["types"] == {"Fight": "Fight", "Travel": "Travel"}
    worse = imported("toys", toy_model[0], "--type", "Travel=")
    assert (worse["version"], worse["live"]) == (2, False)
    same = imported("toys", zipped)
    assert (same["version"], same["live"]) == (3, True)
    assert same["scores"]["trigger_cls"]["f1"] > worse["scores"]["trigger_cls"]["f1"] > 0

    monkeypatch.setattr("annotator.learning.versions.KEPT_AUTOMATIC", 0)
    delete_old_weights(project)
    shown = get(admin, "models")["models"][1]
    assert shown["has_weights"] and not shown["automatic"]
    live = project.models.get(version=3)
    training_data.freeze(project, tmp_path / "next", Recipe(), [], start_from=live)
    assert training_data.DatasetInfo.load(tmp_path / "next").started_from is None


def test_a_copy_follows_renames_and_needs_an_admin_of_both(
    project, admin, other, install, run_jobs
):
    install()
    rename = {"action": "rename_type", "name": "Fight", "to": "brawl"}
    assert admin.post(f"{admin.base}/schema/changes", rename).status_code < 300
    assert [(m["project"], m["live"]) for m in get(other, "model-imports")] == [("toys", True)]
    wanted = {"project": "toys", "version": 1}
    preview = other.post(f"{other.base}/model-imports", wanted).json()
    assert preview["types"] == {"Fight": "Brawl", "Travel": None}
    confirm(other, preview)
    run_jobs()
    assert get(other, "learning")["live"]["imported_from"] == "Toys, version 1"

    preview = other.post(f"{other.base}/model-imports", wanted).json()
    Person(project, "ida", "admin")
    set_role(project, admin.user, "annotator", by=None)
    assert confirm(other, preview).status_code == 409
    assert other.post(f"{other.base}/model-imports", wanted).status_code == 404
    assert get(other, "model-imports") == []


def test_a_broken_model_leaves_nothing_behind(project, admin, toy_model, tmp_path, run_jobs):
    assert "cannot be read as a saved model" in upload(admin, b"no zip").json()["detail"]
    shutil.copytree(toy_model[0], tmp_path / "cut")
    (tmp_path / "cut/network.safetensors").write_bytes(b"cut short")
    shutil.make_archive(tmp_path / "cut", "zip", tmp_path / "cut")
    before = names_in("passing")
    confirm(admin, upload(admin, (tmp_path / "cut.zip").read_bytes()).json())
    [job] = run_jobs()
    assert job.error.startswith("This model does not run.") and "scratch" not in job.error
    assert not project.models.exists() and not names_in("models") and names_in("passing") == before


def test_importing_and_trying_a_model_on_the_page(other, zipped, run_jobs, open_page, answerer):
    from playwright.sync_api import expect

    wait(other.member.project, toys(3, "w"))
    page = open_page(other, "/p/other/models")
    page.get_by_role("button", name="Import a model").click()
    page.get_by_label("A saved model").set_input_files(zipped)
    page.get_by_label("The type Fight becomes").select_option("Brawl")
    page.get_by_label("The role Victim becomes").select_option("Target")
    expect(page.get_by_role("dialog")).to_contain_text("It will never find: Kiss.")
    assert_accessible(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Waiting")
    run_jobs()
    expect(page.get_by_role("dialog")).to_contain_text("It is version 1, and is live.")
    page.keyboard.press("Escape")
    card = page.get_by_role("region", name="Model", exact=True)
    expect(card).to_contain_text("Its training text is unknown")

    box = page.get_by_role("form", name="Try a sentence")
    box.get_by_label("Sentence").fill("Mia hits Rex .")
    page.keyboard.press("Enter")
    expect(box.get_by_role("listitem")).to_contain_text("Target Rex")
    assert_accessible(page)
