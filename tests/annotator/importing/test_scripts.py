from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.core.cache import caches
from django.db import connections

from annotator.administration.projects import create_project
from annotator.core.locks import exclusive
from annotator.corpus.models import Film, Lane, Paragraph, Script, Sentence
from annotator.importing import lock
from annotator.labelling.models import Label, Source, Suggestion
from annotator.releases.exporting import export_labels
from tests.support import Person, accept, add_sentences, suggest


def live_twins(project):
    twins = Sentence.objects.live(project).filter(text="The wind is cold.")
    return dict(twins.values_list("film__document", "stage"))


def test_lists_are_paged_and_searched(admin, project, script_url, django_assert_num_queries):
    for number in range(60):
        add_sentences(project, f"Line {number}.", film=f"film-{number}")
    with django_assert_num_queries(6):
        second = admin.get(f"{admin.base}/scripts?page=2").json()
    assert (second["total"], second["pages"], len(second["scripts"])) == (61, 2, 11)
    assert (second["scripts"][-1]["scenes"], second["scripts"][-1]["sentences"]) == (2, 4)
    found = admin.get(f"{admin.base}/films?q=BAR").json()
    assert [(film["title"], film["sentences"]) for film in found["films"]] == [("Barn", 4)]


@pytest.mark.parametrize("path", ["scripts?search", "films?q"])
@pytest.mark.parametrize("typed", ["ÉLAN", "e\u0301lan", "d'élan"])
def test_every_list_finds_a_title_however_it_is_typed(admin, script_url, path, typed):
    Film.objects.update(title="Pas d’élan")
    assert admin.get(f"{admin.base}/{path}={typed}").json()["total"] == 1


def test_a_film_moves_until_it_has_labels(admin, ann, script_url):
    url = f"{admin.base}/scripts/films/{Film.objects.get().pk}"
    for sentence in Sentence.objects.all():
        suggest(sentence)
    ann.next()
    assert admin.patch(url, {"title": "<b>Barn</b>", "split": "test"}).json()["split"] == "test"
    assert set(Sentence.objects.values_list("split", "lane", "taken")) == {
        ("test", Lane.HELD_OUT, 0)
    }
    assert not Suggestion.objects.exists()
    accept(Sentence.objects.first())
    assert admin.patch(url, {"genre": "drama", "split": "train"}).status_code == 409
    assert Film.objects.values_list("title", "genre", "split").get() == ("<b>Barn</b>", "", "test")


@pytest.mark.parametrize("second", [{"title": "Stable"}, {"split": "dev"}])
def test_a_film_edited_from_an_older_page_is_refused(admin, script_url, second):
    film = admin.get(script_url).json()["film"]
    url, seen = f"{admin.base}/scripts/films/{film['id']}", {"revision": film["revision"]}
    assert admin.patch(url, {"split": "test", **seen}).status_code == 200
    assert admin.patch(url, second | seen).status_code == 409
    assert Film.objects.values_list("title", "split").get() == ("Barn", "test")


def test_a_repeat_stands_in_for_an_archived_sentence(admin, project, script_url, upload):
    upload({"yard.txt": "The wind is cold."}, skip_screening=True)
    assert live_twins(project) == {"barn": "annotate", "yard": "duplicate"}
    admin.patch(script_url, {"archived": True})
    assert live_twins(project) == {"yard": "annotate"}
    accept(Sentence.objects.get(film__document="yard"))
    admin.patch(script_url, {"archived": False})
    assert live_twins(project) == {"barn": "duplicate", "yard": "accepted"}


def test_text_labelled_in_two_splits_is_exported_in_test_alone(
    admin, project, script_url, upload, tmp_path
):
    def label(film):
        sentence = Sentence.objects.get(film__document=film, text="The wind is cold.")
        accept(sentence)
        Label.objects.update(source=Source.AGREED)

    upload({"yard.txt": "The wind is cold."}, skip_screening=True, split="test")
    label("barn")
    admin.patch(script_url, {"archived": True})
    label("yard")
    admin.patch(script_url, {"archived": False})
    export_labels(project, "jsonl", tmp_path)
    found = [s for s in ("train", "test") if "wind" in (tmp_path / f"{s}.jsonl").read_text()]
    assert found == ["test"]


def test_deleting_takes_everything_and_frees_the_name(
    admin, ann, project, script_url, upload, barn
):
    ann.next()
    caches["films"].set("reading", barn)
    assert admin.delete(script_url).status_code == 204
    assert not caches["films"].has_key("reading")
    assert [model.objects.count() for model in (Film, Script, Paragraph, Sentence)] == [0] * 4
    assert upload({"barn.txt": barn})["barn.txt"]["outcome"] == "imported"


def test_a_script_with_answers_cannot_be_deleted(admin, ann, project, script_url):
    ann.answer()
    response = admin.delete(script_url)
    assert (response.status_code, "Archive it" in response.json()["detail"]) == (409, True)
    assert Sentence.objects.live(project).count() == 4


def test_a_script_with_flags_cannot_be_deleted(admin, ann, project, script_url):
    ann.post(f"/api/assignments/{ann.next()['id']}/flag", {"comment": "Is this a song?"})
    response = admin.delete(script_url)
    assert (response.status_code, "has 1 flag" in response.json()["detail"]) == (409, True)
    assert admin.get(f"{admin.base}/flags").json()["total"] == 1


def test_changes_wait_for_a_running_import(admin, project, script_url, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE_SECONDS", 0)
    running = ExitStack()
    with ThreadPoolExecutor(1) as worker:  # with a database connection of its own
        worker.submit(running.enter_context, exclusive(f"import-{project.pk}")).result()
        response = admin.delete(script_url)
        worker.submit(running.close)
        worker.submit(connections.close_all)
    assert "An import is running" in response.json()["detail"]


@pytest.mark.parametrize("who", ["annotator", "admin of another project"])
def test_only_the_project_s_admins_reach_its_scripts(ann, project, script_url, who):
    person = ann if who == "annotator" else Person(create_project("other", by=None), "zed", "admin")
    url = script_url.replace(ann.base, person.base)
    responses = [
        person.get(url),
        person.delete(url),
        person.get(f"{url}/paragraphs"),
        person.patch(f"{url}/paragraphs/{Paragraph.objects.first().pk}", {"kind": "other"}),
        person.patch(f"{person.base}/scripts/films/{Film.objects.get().pk}", {"title": "Mine"}),
        person.get(f"{person.base}/imports/{project.jobs.first().pk}"),
    ]
    assert {response.status_code for response in responses} == {403 if person is ann else 404}
