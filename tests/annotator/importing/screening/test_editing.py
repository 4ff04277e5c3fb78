import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.administration.projects import create_project
from annotator.corpus.models import Sentence
from annotator.importing.screening import searching
from tests.support import add_sentences


def patterns(project):
    return list(project.templates.order_by("pk").values_list("type", "pattern"))


def upload(admin, data):
    body = {"file": SimpleUploadedFile("templates.txt", data)}
    return admin.post(f"{admin.base}/templates/file", body, format="multipart")


def test_add_change_and_delete_are_logged_and_share_one_waiting_job(project, admin):
    url = f"{admin.base}/templates"
    added = admin.post(url, {"type": "Fight", "pattern": "kick"}).json()
    assert admin.post(url, {"type": "Fight", "pattern": "kick"}).json() == added
    admin.put(f"{url}/{added['id']}", {"type": "Dining", "pattern": "eat"})
    assert patterns(project) == [("Exchange of Fire", "shoot"), ("Dining", "eat")]
    assert admin.delete(f"{url}/{added['id']}").status_code == 204
    assert patterns(project) == [("Exchange of Fire", "shoot")]
    assert project.log.filter(action__contains="template").count() == 3
    assert admin.get(url).json()["job"] == project.jobs.get().pk


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"type": "Fight", "pattern": "(kick"}, "not closed"),
        ({"type": "Dance", "pattern": "waltz"}, "no event type 'Dance'"),
        ({"type": "Fight", "pattern": " "}, "pattern"),
        ({"type": "Fight", "pattern": "a," * 1001}, "limit is 2,000"),
    ],
)
def test_a_bad_template_changes_nothing(project, admin, body, cause):
    url = f"{admin.base}/templates"
    for response in admin.post(url, body), admin.put(f"{url}/{project.templates.get().pk}", body):
        assert (response.status_code, cause in response.json()["detail"]) == (400, True)
    assert patterns(project) == [("Exchange of Fire", "shoot")]
    assert not project.jobs.exists()


def test_only_this_projects_admins_reach_its_templates(project, admin, cy):
    assert cy.get(f"{cy.base}/templates").status_code == 403
    foreign = create_project("other", by=None, name="Other").templates.first()
    assert admin.delete(f"{admin.base}/templates/{foreign.pk}").status_code == 404


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_templates_file_goes_in_and_out(project, admin, encoding):
    source = "# dining\r\nsauté, “café”\r\n\r\n# Exchange\xa0of Fire\r\nshoot\r\n"
    assert upload(admin, source.encode(encoding)).status_code == 201
    downloaded = admin.get(f"{admin.base}/templates/file").content.decode()
    assert downloaded == "# Exchange of Fire\nshoot\n\n# Dining\nsauté, “café”\n"


def test_a_file_is_refused_whole(project, admin):
    assert "Line 3" in upload(admin, b"# Fight\nkick\n(punch").json()["detail"]
    many = "# Fight\n" + "".join(f"{n}, " * 300 + "\n" for n in range(100))
    assert "20,000 words" in upload(admin, many.encode()).json()["detail"]
    assert patterns(project) == [("Exchange of Fire", "shoot")]


def test_preview_shows_matches_and_exceptions_from_training_films(project, admin):
    texts = ["🔥 Mia kicks Rex.", "Rex kicks off.", "Mia shoots and kicks.", "Rain."]
    add_sentences(project, *texts, screened=True)
    add_sentences(project, "Bo kicks Al.", film="held out", split="test", screened=True)
    before = list(Sentence.objects.values())
    body = {"pattern": "kick but not kick off"}
    found = admin.post(f"{admin.base}/templates/preview", body).json()
    counts = [found[key] for key in ("searched", "hits", "new", "excepted", "next")]
    assert counts == [4, 2, 1, 1, None]
    assert [(s["text"], s["new"]) for s in found["sentences"]] == [
        (texts[0], True),
        (texts[2], False),
    ]
    assert found["sentences"][0]["spans"] == [{"start": 6, "end": 11}]
    assert [s["text"] for s in found["left_out"]] == [texts[1]]
    assert list(Sentence.objects.values()) == before


def test_preview_goes_on_from_where_it_stopped(
    project, admin, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(searching, "STRETCH", 3)
    add_sentences(project, *(f"Guard {n} kicks." for n in range(7)))
    seen, after = [], 0
    while after is not None:
        with django_assert_num_queries(4):
            body = {"pattern": "kick", "after": after}
            found = admin.post(f"{admin.base}/templates/preview", body).json()
        seen, after = seen + [s["text"] for s in found["sentences"]], found["next"]
    assert seen == [f"Guard {n} kicks." for n in range(7)]


@pytest.mark.parametrize(
    "pattern", ["kick\npunch", "kick,\r\n  slap\r\nbut\nnot kick off", "#1 fan"]
)
def test_adding_the_downloaded_file_changes_nothing(project, admin, pattern):
    admin.post(f"{admin.base}/templates", {"type": "Fight", "pattern": pattern})
    before = patterns(project)
    assert upload(admin, admin.get(f"{admin.base}/templates/file").content).status_code == 201
    assert (len(before), patterns(project)) == (2, before)
