from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from annotator.accounts.models import User
from annotator.administration.people import first_admin_link
from annotator.administration.projects import create_project
from annotator.projects.models import Invitation
from tests.support import EXAMPLE, Person, add_sentences


def sign_up(link, name, password="a long passphrase"):
    client = Client()
    form = {"username": name, "password1": password, "password2": password}
    return client, client.post(urlsplit(link).path, form)


def invitation(admin, role):
    return admin.post(f"{admin.base}/invitations", {"role": role}).json()["link"]


def test_only_the_latest_setup_link_works_and_only_once(project):
    stale, link = first_admin_link(), first_admin_link()
    assert sign_up(stale, "early")[1].status_code == 404
    client, _ = sign_up(link, "owner")
    me = client.get("/api/me").json()
    assert (me["is_superuser"], me["projects"][0]["role"]) == (True, "admin")
    assert sign_up(link, "late")[1].status_code == 404
    assert first_admin_link() is None


def test_an_invitation_gives_its_role_once_and_survives_a_bad_form(admin):
    link = invitation(admin, "adjudicator")
    assert b"too common" in sign_up(link, "dee", "password")[1].content
    assert b"already exists" in sign_up(link, "ADMIN")[1].content
    client, _ = sign_up(link, "dee")
    me = client.get("/api/me").json()
    assert (me["is_superuser"], me["projects"][0]["role"]) == (False, "adjudicator")
    assert sign_up(link, "eve")[1].status_code == 404


def test_an_invitation_expires(admin):
    link = invitation(admin, "annotator")
    Invitation.objects.update(expires_at=timezone.now())
    assert sign_up(link, "dee")[1].status_code == 404
    assert not User.objects.filter(username="dee").exists()


def test_an_invitation_never_lowers_a_role(admin, client):
    client.force_login(admin.user)
    client.post(urlsplit(invitation(admin, "annotator")).path)
    assert admin.get(admin.base).json()["role"] == "admin"


def test_the_last_admin_stays(admin):
    url = f"{admin.base}/people/{admin.user.pk}"
    assert admin.patch(url, {"role": "annotator"}).status_code == 409
    assert admin.delete(url).status_code == 409


def test_a_removed_person_loses_access_and_leases_but_their_answers_stay(project, admin, ann, bo):
    add_sentences(project, EXAMPLE, "Rex waits.")
    answered, held = ann.answer(), ann.next()
    admin.delete(f"{admin.base}/people/{ann.user.pk}")
    assert ann.submit(held).status_code == 404
    assert bo.answer()["sentence"] == answered["sentence"]
    assert project.label_set.count() == 1
    assert bo.next() and admin.next()


def test_an_admin_who_checks_their_own_invitation_does_not_spend_it(admin, client):
    link = invitation(admin, "annotator")
    client.force_login(admin.user)
    client.post(urlsplit(link).path)
    assert "has not been used" in client.get(urlsplit(link).path).text
    assert sign_up(link, "dee")[1].status_code == 302


@pytest.mark.parametrize("how", ["removed", "demoted"])
def test_an_admins_invitations_end_with_their_access(project, admin, client, how):
    rex = Person(project, "rex", "admin")
    his, hers = invitation(rex, "admin"), invitation(admin, "annotator")
    url = f"{admin.base}/people/{rex.user.pk}"
    admin.delete(url) if how == "removed" else admin.patch(url, {"role": "adjudicator"})
    client.force_login(rex.user)
    assert client.post(urlsplit(his).path).status_code == 404
    assert rex.get(f"{admin.base}/people").status_code in (403, 404)
    assert sign_up(hers, "dee")[1].status_code == 302


def test_the_log_shows_a_join_as_a_join(admin):
    sign_up(invitation(admin, "adjudicator"), "dee")
    entry = admin.get(f"{admin.base}/log").json()[0]
    assert (entry["person"], entry.get("sentence")) == ("dee", "Joined as an adjudicator.")


@pytest.mark.parametrize("how", ["removed", "archived"])
def test_lost_access_is_explained_only_to_those_who_had_it(project, admin, ann, how):
    stranger = Person(create_project("other", by=None), "olga", "admin")
    admin.delete(f"{admin.base}/people/{ann.user.pk}" if how == "removed" else admin.base)
    told = ann.get(ann.base)
    assert told.status_code == 404 and how in told.json()["detail"]
    assert ann.get("/api/me").json()["former_projects"] == [told.json()["detail"]]
    existing, missing = stranger.get(ann.base), stranger.get("/api/projects/never")
    assert (existing.status_code, existing.json()) == (missing.status_code, missing.json())
