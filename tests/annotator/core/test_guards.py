import pytest
from django.db import connection
from django.test import Client

from tests.support import add_sentences


def test_pages_carry_a_strict_policy_and_are_not_cached(db, client):
    page = client.get("/signin")
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert "unsafe" not in page["Content-Security-Policy"]
    assert "no-store" in page["Cache-Control"]


def test_a_session_needs_the_csrf_token(ann):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ann.user)
    assert browser.post(f"{ann.base}/queues/annotate/next").status_code == 403
    assert "reload the page" in browser.post("/signout").text


def test_an_unknown_host_is_told_the_setting(db, client):
    page = client.get("/signin", headers={"Host": "other.example"})
    assert page.status_code == 400 and "SCENEMARK_URL" in page.text
    assert client.get("/healthz", headers={"Host": "other.example"}).status_code == 200


def test_a_large_upload_is_refused_with_the_limit(admin, settings):
    settings.MAX_UPLOAD_MB = 1
    answer = admin.generic("POST", f"{admin.base}/imports", b"x" * (2**20 + 1))
    assert answer.status_code == 413 and "may be 1 MB" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [("[" * 100_000, "nested"), (" " * 2_500_001, "larger than"), ("{", "parse"), ("[]", "dict")],
    ids=["deep", "long", "cut", "list"],
)
def test_bad_json_is_a_400(ann, body, cause):
    answer = ann.post("/api/tokens", body, content_type="application/json")
    assert answer.status_code == 400 and cause in answer.json()["detail"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It caps SQLite's file.")
def test_a_full_disk_is_named_and_the_answer_can_be_sent_again(transactional_db, project, ann):
    add_sentences(project, "It rains.")
    assignment, note = ann.next(), "李" * 2000  # longer than a page
    connection.cursor().execute("VACUUM")
    connection.cursor().execute("PRAGMA max_page_count = 1")
    ann.raise_request_exception = False
    try:
        refused = ann.submit(assignment, note=note)
    finally:
        connection.close()
    assert refused.status_code == 507 and "disk is full" in refused.json()["detail"]
    assert ann.submit(assignment, note=note).status_code == 200


@pytest.mark.parametrize(
    "path",
    ["/api/projects/movies/releases/a%00/card", "/password/a%00/b", "/p/%00", "/p/movies/%00"],
)
def test_a_nul_in_an_address_is_a_404(admin, path):
    admin.force_login(admin.user)
    assert admin.get(path).status_code == 404


def test_an_expired_sign_in_is_refused_in_plain_words(ann, client):
    refused = client.get(ann.base)
    assert refused.status_code == 401 and "not signed in" in refused.json()["detail"]
    assert refused["WWW-Authenticate"] == "Token"
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ann.user)
    assert "Reload" in browser.post(f"{ann.base}/queues/annotate/next").json()["detail"]
