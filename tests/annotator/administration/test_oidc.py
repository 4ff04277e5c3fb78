import pytest
from django.test import Client

from annotator.accounts.models import Identity, User
from annotator.administration.people import invite
from tests.faults.site import session
from tests.services import free_port


@pytest.fixture(autouse=True)
def configured(db, settings, issuer, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.OIDC_ISSUER, settings.OIDC_NAME = issuer, "Campus"
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "scenemark", "secret"


def at_provider(browser, start="/oidc", **claims):
    """The address that the provider sends the person back to."""
    there = browser.get(start).url
    with session() as http:
        return http.post(there, json=claims, allow_redirects=False).headers["Location"]


def name_of(browser):
    return browser.get("/api/me").json().get("name")


def test_an_invited_person_gets_an_account_of_their_own(project, ann, client):
    path = "/join/" + invite(project, "annotator", by=None)[1].rpartition("/")[2]
    assert "Use Campus" in client.get(path).text
    assert client.get(at_provider(client, f"/oidc?next={path}", sub="Ann@example.org")).url == path
    assert client.post(path).url == "/p/movies"
    assert name_of(client) == "Ann-2"

    later = Client()
    start = "/oidc?next=https://elsewhere.example/"
    assert later.get(at_provider(later, start, sub="Ann@example.org")).url == "/"
    assert name_of(later) == "Ann-2"


@pytest.mark.parametrize("start", ["/oidc", "/oidc?next=/join/made-up"])
def test_a_stranger_gets_nothing_whatever_their_name(ann, client, start):
    assert client.get(at_provider(client, start, sub="ann")).status_code == 403
    assert name_of(client) is None and User.objects.count() == 1


def test_someone_signed_in_links_their_account_by_confirming(ann, client):
    client.force_login(ann.user)
    assert "can sign in as ann" in client.get(at_provider(client, sub="17")).text
    assert not Identity.objects.exists()
    client.post("/oidc/back")
    later = Client()
    later.get(at_provider(later, sub="17"))
    assert name_of(later) == "ann"

    User.objects.update(is_active=False)
    assert later.get(at_provider(later, sub="17")).status_code == 403


def test_an_answer_counts_only_in_the_browser_that_asked(ann, client, issuer):
    Identity.objects.create(user=ann.user, issuer=issuer, subject="17")
    back, other = at_provider(client, sub="17"), Client()
    assert other.get(back).status_code == 400 and name_of(other) is None
    assert client.get(back).status_code == 302
    assert other.get(at_provider(other)).status_code == 400


@pytest.mark.parametrize(
    "lie",
    [
        {"forged": True},
        {"aud": "another"},
        {"iss": "https://x.example"},
        {"nonce": "x"},
        {"exp": 1},
    ],
    ids=str,
)
def test_false_claims_are_refused(ann, client, issuer, lie):
    Identity.objects.create(user=ann.user, issuer=issuer, subject="17")
    assert client.get(at_provider(client, sub="17", **lie)).status_code == 400
    assert name_of(client) is None


def test_a_provider_that_is_down_is_named(settings, client):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"
    page = client.get("/oidc")
    assert page.status_code == 502 and "did not answer" in page.text


@pytest.mark.parametrize(
    ("configured_as", "tenant", "claims", "status"),
    [
        ("campus.example", "campus-id", {}, 302),
        ("campus.example", "other-id", {"tid": "other-id"}, 400),
        ("common", "campus-id", {"tid": "campus-id"}, 302),
        ("common", "campus-id", {"tid": "other-id"}, 400),
        ("common", "campus-id", {}, 400),
        ("common", "{tenantid}", {}, 400),
        ("common", "other-id", {"tid": "other-id"}, 403),  # the same subject, but a stranger
    ],
)
def test_entra_s_issuers(ann, client, settings, issuer, configured_as, tenant, claims, status):
    settings.OIDC_ISSUER = f"{issuer}/{configured_as}/v2.0"
    Identity.objects.create(user=ann.user, issuer=f"{issuer}/campus-id/v2.0", subject="17")
    back = at_provider(client, sub="17", iss=f"{issuer}/{tenant}/v2.0", **claims)
    assert client.get(back).status_code == status
    assert name_of(client) == ("ann" if status == 302 else None)


@pytest.mark.parametrize(
    ("kind", "method", "status"),
    [
        ("post-only", "auto", 302),
        ("post-for-us", "auto", 502),
        ("post-for-us", "client_secret_post", 302),
    ],
)
def test_the_secret_can_be_posted(ann, client, settings, issuer, kind, method, status):
    settings.OIDC_ISSUER, settings.OIDC_AUTH_METHOD = f"{issuer}/{kind}", method
    Identity.objects.create(user=ann.user, issuer=issuer, subject="17")
    page = client.get(at_provider(client, sub="17"))
    assert page.status_code == status and ("id or secret" in page.text) == (status == 502)


@pytest.mark.parametrize(("path", "said"), [("elsewhere", "another host"), ("typo", "describe")])
def test_a_wrong_issuer_is_named(client, settings, issuer, path, said):
    settings.OIDC_ISSUER = f"{issuer}/{path}"
    for page in client.get("/oidc"), client.get("/oidc/back"):
        assert page.status_code == 502 and said in page.text and "OIDC_ISSUER" in page.text
