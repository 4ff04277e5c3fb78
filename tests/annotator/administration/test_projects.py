import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.administration.projects import restore_project
from annotator.projects.models import Project
from extraction.schema import movie_schema
from tests.support import add_sentences

SCHEMA = {
    "concepts": ["thing"],
    "roles": {"Drug": "thing"},
    "event_types": {"Z": ["Drug"], "A": []},
}


def test_a_new_project_has_the_movie_schema_guidelines_and_templates(admin):
    made = admin.post("/api/projects", {"slug": "second"}).json()
    schema = made["schema"]
    assert [len(schema[key]) for key in ("event_types", "roles", "concepts")] == [12, 18, 4]
    assert "Exchange of Fire" in made["guidelines"]
    types = Project.objects.get(slug="second").templates.values_list("type", flat=True)
    assert set(types) == set(movie_schema().event_types)
    assert [p["slug"] for p in admin.get("/api/me").json()["projects"]] == ["movies", "second"]


def test_another_schema_keeps_its_order_and_gets_no_movie_guidelines(admin):
    upload = SimpleUploadedFile("schema.json", json.dumps(SCHEMA).encode("utf-16"))
    admin.post("/api/projects", {"slug": "file", "schema_file": upload}, format="multipart")
    admin.post("/api/projects", {"slug": "json", "schema": SCHEMA})
    for slug in ("file", "json"):
        made = admin.get(f"/api/projects/{slug}").json()
        assert (list(made["schema"]["event_types"]), made["guidelines"]) == (["Z", "A"], "")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"slug": "movies"}, 409, "exists already"),
        ({"slug": "two words"}, 400, "letters, digits"),
        ({"slug": "x", "schema": {**SCHEMA, "roles": {}}}, 400, "unknown role 'Drug'"),
    ],
)
def test_a_bad_project_is_refused_with_its_cause(admin, body, status, cause):
    response = admin.post("/api/projects", body)
    assert (response.status_code, Project.objects.count()) == (status, 1)
    assert cause in response.json()["detail"]


def test_only_admins_make_projects_or_change_settings(admin, ann):
    assert ann.post("/api/projects", {"slug": "mine"}).status_code == 403
    assert ann.patch(ann.base, {"lease_minutes": 5}).status_code == 403
    assert admin.patch(admin.base, {"lease_minutes": 5}).json()["lease_minutes"] == 5
    entry = admin.get(f"{admin.base}/log").json()[0]
    assert (entry["person"], entry["details"]) == ("admin", {"lease_minutes": 5})


def test_an_archived_project_is_hidden_and_comes_back(admin):
    assert admin.delete(admin.base).status_code == 204
    assert admin.get(admin.base).status_code == 404
    restore_project("movies")
    assert admin.get(admin.base).status_code == 200


def test_duees_schema_file_makes_a_chinese_project(admin):
    line = '{"event_type": "人生-结婚", "role_list": [{"role": "时间"}, {"role": "结婚双方"}]}'
    form = {"slug": "news", "schema_file": SimpleUploadedFile("event_schema.json", line.encode())}
    made = admin.post("/api/projects", form, format="multipart").json()
    assert made["language"] == "zh"
    assert made["schema"]["event_types"] == {"人生-结婚": ["时间", "结婚双方"]}


def test_another_language_removes_the_built_in_templates_of_version_0_1(project, admin):
    project.templates.create(type="Exchange of Fire", pattern="blast")
    project.templates.create(type="Exchange of Fire", pattern="blast away")
    assert admin.patch(admin.base, {"language": "zh"}).status_code == 200
    assert [t.pattern for t in project.templates.all() if t.pattern.isascii()] == ["blast away"]


def test_another_language_swaps_the_built_in_templates_and_keeps_the_admins(
    project, admin, run_jobs
):
    project.templates.create(type="Dining", pattern="snack")
    (row,) = add_sentences(project, "李雷开枪。", screened=True)
    assert not row.matches
    assert admin.patch(admin.base, {"language": "klingon"}).status_code == 400
    assert admin.patch(admin.base, {"language": "zh"}).json()["language"] == "zh"
    run_jobs()
    row.refresh_from_db()
    assert row.matches[0][:3] == ["Exchange of Fire", 2, 4]
    assert [t.pattern for t in project.templates.all() if t.pattern.isascii()] == ["snack"]
