from importlib import import_module

import pytest
from django.apps import apps

from annotator.administration.log_sentences import SCHEMA_CHANGES, SETTINGS, sentence_for
from annotator.administration.people import invite
from annotator.administration.projects import PARTS
from annotator.administration.schema_edits import ACTIONS
from annotator.projects.log import record
from annotator.projects.models import Invitation, Member
from tests.support import Person

upgrade = import_module("annotator.projects.migrations.0003_invitations_and_joins_from_the_log")


@pytest.mark.parametrize(
    ("action", "details", "sentence"),
    [
        ("archived the project", {}, "Archived the project."),
        ("sent sentences back", {"sentences": 1}, "Sent 1 sentence back to be labelled again."),
        ("imported a file", {"name": "{0}%s.txt", "script": 3}, "Imported {0}%s.txt."),
        (
            "changed settings",
            {"filter_hits": False, "audit_share": 0.07},
            "Turned the filter off. Set the audit of agreed sentences to 7%.",
        ),
        (
            "changed the schema",
            {"change": "merge_role", "name": "A", "to": "B", "labels": 1200},
            "Merged the role A into B, which changed 1,200 accepted labels.",
        ),
        (
            "added templates",
            {"templates": [*"abcdefg"]},
            "Added the templates a, b, c, d, e and 2 more.",
        ),
        (
            "did something new",
            {"a_list": [1, 2], "empty": None, "nested": {"ok": True}},
            "Did something new (a list: 1, 2; nested: ok: yes).",
        ),
        ("moved a film", {"film": "barn"}, "Moved a film (film: barn)."),
    ],
)
def test_an_entry_reads_as_a_sentence(action, details, sentence):
    assert sentence_for(action, details) == sentence


def test_every_setting_and_schema_change_has_its_sentence():
    assert set(SETTINGS) == {name for names in PARTS.values() for name in names}
    assert set(SCHEMA_CHANGES) == set(ACTIONS)


def test_the_upgrade_tells_old_joins_from_admins_who_stepped_down(project, admin, ann):
    record(project, "set a role", by=admin.user, person="admin", role="adjudicator")
    record(project, "set a role", by=ann.user, person="ann", role="admin")
    upgrade.find_joins(apps, None)
    assert [(e.user.username, e.action) for e in project.log.exclude(user=None).order_by("pk")] == [
        ("admin", "set a role"),
        ("ann", "joined"),
    ]


def test_the_upgrade_ends_invitations_that_former_admins_left(project, admin):
    rex = Person(project, "rex", "admin")
    for maker in rex.user, admin.user, None:
        invite(project, "admin", by=maker)
    Invitation.objects.update(made_by=None)  # as version 0.1 stored them
    Member.objects.filter(user=rex.user).update(role="annotator")
    upgrade.find_makers(apps, None)
    assert [each.made_by for each in Invitation.objects.order_by("pk")] == [admin.user, None]
