from urllib.parse import urlsplit

import pytest
from django.test import Client

from annotator.accounts.models import Identity, User
from annotator.administration.people import remove_member, set_role
from annotator.administration.projects import create_project
from tests.support import Person

PASSWORD = "a long passphrase"


def ask(admin, person):
    return admin.post(f"{admin.base}/people/{person.user.pk}/password-link")


def use(link):
    """Whether the link set a password."""
    client, path = Client(), urlsplit(link).path
    form = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    return client.post(client.get(path).get("Location", path), form).status_code == 302


def test_an_admins_link_sets_a_members_password_once_and_is_logged(admin, ann):
    link = ask(admin, ann).json()["link"]
    assert [use(link), use(link)] == [True, False]
    assert User.objects.named("ann").check_password(PASSWORD)
    assert admin.get(f"{admin.base}/log").json()[0]["sentence"] == "Made a password link for ann."


CHANGES = {
    "another project": lambda ann: set_role(
        create_project("other", by=None), ann.user, "annotator", by=None
    ),
    "owns this installation": lambda ann: User.objects.filter(pk=ann.user.pk).update(
        is_superuser=True
    ),
    "single sign-on": lambda ann: Identity.objects.create(user=ann.user, issuer="i", subject="s"),
}


@pytest.mark.parametrize("reason", CHANGES)
def test_an_account_with_rights_elsewhere_is_refused_even_with_an_earlier_link(admin, ann, reason):
    earlier = ask(admin, ann).json()["link"]
    CHANGES[reason](ann)
    refused = ask(admin, ann)
    assert refused.status_code == 409 and reason in refused.json()["detail"]
    assert not use(earlier)


@pytest.mark.parametrize("leaver", ["the admin", "the member", "the admin's role"])
def test_a_link_ends_with_either_persons_access(project, admin, ann, leaver):
    rex = Person(project, "rex", "admin")
    link = ask(rex, ann).json()["link"]
    if leaver == "the admin's role":
        set_role(project, rex.user, "annotator", by=None)
    else:
        remove_member((rex if leaver == "the admin" else ann).member, by=None)
    assert not use(link)
    assert not use(link.replace(f"/reset/{rex.member.pk}/", f"/reset/{admin.member.pk}/"))


def test_an_open_session_cannot_reset_its_own_password(admin):
    assert "Account page" in ask(admin, admin).json()["detail"]
