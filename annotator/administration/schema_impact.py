"""What a schema edit would do to the accepted labels.

Answers and drafts in progress follow too, but are not counted: a count by type would leak them.
"""

from typing import TypedDict

from django.db.models import Q, QuerySet

from annotator.administration.attribute_impact import changed_labels
from annotator.administration.schema_edits import Plan
from annotator.corpus.models import Visibility
from annotator.labelling.models import LabelIndex
from annotator.projects.models import Project
from extraction.schema import Schema


class Impact(TypedDict):
    labels: int
    archived_labels: int  # how many of those are in archived scripts
    events_lost: int
    arguments_lost: int
    negated_lost: int  # how many of the lost events go because they would read as asserted
    values_lost: int  # of attributes, on events that stay and take the default
    templates: int
    in_guidelines: bool


def impact_of(project: Project, plan: Plan) -> Impact:
    kept = Visibility.LIVE, Visibility.ARCHIVED
    rows = LabelIndex.objects.filter(project=project, sentence__visibility__in=kept)
    lost = lost_index_rows(rows, project.schema, plan)
    # Every event has one trigger, so those alone find the labels that hold a type.
    moved = rows.filter(Q(role="", type__in=plan.types) | Q(role__in=plan.roles))
    touched = (moved if plan.types or plan.roles else lost).values("sentence").distinct()
    valued = [each for each in changed_labels(project, plan) if each.visibility in kept]
    archived = touched.filter(sentence__visibility=Visibility.ARCHIVED).count()
    return {
        "labels": touched.count() + len(valued),
        "archived_labels": archived + sum(v.visibility == Visibility.ARCHIVED for v in valued),
        "events_lost": lost.filter(role="").count() + sum(v.events_lost for v in valued),
        "arguments_lost": lost.exclude(role="").count() + sum(v.arguments_lost for v in valued),
        "negated_lost": sum(v.negated_lost for v in valued),
        "values_lost": sum(v.values_lost for v in valued),
        "templates": project.templates.filter(type__in=plan.types).count(),
        "in_guidelines": any(name in project.guidelines for name in _old_names(plan)),
    }


def _old_names(plan: Plan) -> list[str]:
    """The names that an edit takes out of use."""
    kept = plan.schema.attributes
    values = (own if name in kept else [name] for name, own in plan.attributes.items())
    return [*plan.types, *plan.roles, *(name for own in values for name in own)]


def lost_index_rows(
    index_rows: QuerySet[LabelIndex], before: Schema, plan: Plan
) -> QuerySet[LabelIndex]:
    """The triggers and arguments that the new schema would drop."""
    lost = Q(role__in=[role for role, to in plan.roles.items() if to is None])
    for name, roles in before.event_types.items():
        if (to := plan.types.get(name, name)) is None:
            lost |= Q(type=name, role__in=["", *roles])
        elif dropped := set(roles) - set(plan.roles) - set(plan.schema.event_types[to]):
            lost |= Q(type=name, role__in=dropped)
    return index_rows.filter(lost)
