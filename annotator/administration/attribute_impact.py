"""Which accepted labels an edit of the schema's attributes changes, and how."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast

from annotator.administration.schema_edits import Plan
from annotator.core.rows import streamed
from annotator.labelling.models import Label
from annotator.projects.models import Project
from annotator.projects.versions import Translator


class ChangedLabel(NamedTuple):
    sentence: int
    visibility: int
    events_lost: int
    arguments_lost: int
    negated_lost: int  # how many of the lost events would otherwise have read as asserted
    values_lost: int  # on events that stay, which take the default


def changed_labels(project: Project, plan: Plan) -> Iterator[ChangedLabel]:
    """The label index holds no values, so this reads every label that has one."""
    before, after = project.schema, plan.schema
    keeps_all = all(
        before.attributes_of(type).keys() <= after.attributes_of(type).keys()
        for type in before.event_types
        if type in after.event_types
    )
    if keeps_all and not plan.attributes:
        return
    translator = Translator(project)
    rows = (
        Label.objects.filter(project=project)
        .alias(stored=Cast("events", TextField()))
        .filter(stored__contains='"attributes"')
        .values_list("pk", "sentence__visibility", "events", "schema_version")
    )
    for pk, visibility, stored, version in streamed(rows):
        old = translator.events(stored, version)
        each = [(e, after.adopt([e], {}, {}, plan.attributes, before=before)) for e in old]
        new = {event for _, own in each for event in own}
        if new != set(old):
            yield ChangedLabel(
                pk,
                visibility,
                len(old) - len(new),
                sum(len(e.arguments) for e in old) - sum(len(e.arguments) for e in new),
                sum(not own for _, own in each),
                sum(
                    len(e.attributes or ()) - len(k.attributes or ())
                    for e, own in each
                    for k in own
                ),
            )
