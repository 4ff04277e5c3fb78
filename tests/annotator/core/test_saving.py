"""`saving` writes its own SQL, so it is compared with `Model.save`."""

import pytest
from django.db import DatabaseError

from annotator.core import saving
from annotator.projects.models import LogEntry


def stored(entry):
    return LogEntry.objects.values("project", "user", "action", "details").get(pk=entry.pk)


def test_a_created_row_is_what_the_orm_would_store(project, ann):
    values = {"project": project, "user": ann.user, "action": "100% %s", "details": {"李": [None]}}
    theirs, ours = LogEntry.objects.create(**values), saving.create(LogEntry(**values))
    assert ours.pk > theirs.pk
    assert stored(ours) == stored(theirs)
    assert LogEntry.objects.get(pk=ours.pk).at == ours.at >= theirs.at
    ours.save()
    assert LogEntry.objects.filter(action="100% %s").count() == 2


def test_an_update_stores_only_the_named_fields_of_its_own_row(project, ann):
    entry, other = (project.log.create(action="before") for _ in range(2))
    before = stored(other)
    entry.action, entry.details, entry.user = "after", {"n": 1}, ann.user
    saving.update(entry, "details", "user")
    assert stored(entry) == before | {"details": {"n": 1}, "user": ann.user.pk}
    assert stored(other) == before


def test_an_update_of_a_row_that_has_gone_fails(project):
    entry = project.log.create(action="before")
    LogEntry.objects.all().delete()
    with pytest.raises(DatabaseError):
        saving.update(entry, "action")
