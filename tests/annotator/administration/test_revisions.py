"""A write that names an old revision is refused, and is told the newer content."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.support import Person

FIGHT, CHASE = {"Fight": {"key": "f"}}, {"Chase": {"key": "c"}}


@pytest.mark.parametrize(
    ("path", "name", "first", "second"),
    [
        ("", "guidelines", {"guidelines": "First."}, {"guidelines": "Second."}),
        ("", "settings", {"lease_minutes": 5}, {"lease_minutes": 9}),
        ("/schema/looks", "looks", {"types": FIGHT}, {"types": CHASE}),
    ],
)
def test_the_second_of_two_saves_from_one_start_is_refused(admin, path, name, first, second):
    url, field = admin.base + path, f"{name}_revision"
    start = {field: admin.get(admin.base).json().get(field, "unknown")}
    assert admin.patch(url, first | start).status_code < 300
    stored = admin.get(admin.base).json()

    refused = admin.patch(url, second | start)
    assert (refused.status_code, admin.get(admin.base).json()) == (409, stored)
    body = refused.json()
    assert (body["code"], body["revision"]) == ("stale", stored[field])
    assert first.items() <= body["current"].items()

    assert admin.patch(url, first | start).status_code < 300  # a retry of the one that won
    assert admin.patch(url, second | {field: body["revision"]}).status_code < 300
    assert admin.get(admin.base).json()[field] != stored[field]
    assert admin.patch(url, first).status_code < 300  # a script need not name a revision


def test_guidelines_and_settings_do_not_conflict_with_each_other(admin):
    start = admin.get(admin.base).json()
    admin.patch(admin.base, {"lease_minutes": 5})
    edit = {"guidelines": "New.", "guidelines_revision": start["guidelines_revision"]}
    assert admin.patch(admin.base, edit).status_code == 200


def test_of_saves_at_the_same_moment_one_wins(transactional_db, project, admin):
    start = {"guidelines_revision": admin.get(admin.base).json().get("guidelines_revision", "?")}

    def save(person):
        try:
            return person.patch(admin.base, {"guidelines": str(person.user), **start}).status_code
        finally:
            connection.close()

    admins = [Person(project, f"admin{number}", "admin") for number in range(4)]
    assert sorted(ThreadPoolExecutor(4).map(save, admins)) == [200, 409, 409, 409]


def test_a_role_chosen_on_an_old_page_is_refused(admin, ann):
    [shown] = [p for p in admin.get(f"{admin.base}/people").json()["people"] if p["name"] == "ann"]
    url, start = f"{admin.base}/people/{ann.user.pk}", {"revision": shown.get("revision", "?")}
    assert admin.patch(url, {"role": "admin", **start}).status_code == 200
    refused = admin.patch(url, {"role": "adjudicator", **start})
    assert (refused.status_code, refused.json().get("current")) == (409, {"role": "admin"})
