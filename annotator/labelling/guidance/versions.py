"""Keep each version of the guidelines, who has been told of it, and which labels are older."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.corpus.models import SETTLED
from annotator.labelling.corrections import Plan, standing_labels
from annotator.labelling.guidance.models import GuidelinesVersion
from annotator.labelling.models import Assignment, Label, LabelIndex, Queue, Source
from annotator.projects.models import Member, Project
from extraction.errors import InputError

MOST_RECHECKED = 10_000


def keep_version(project: Project, summary: str = "", *, by: User | None) -> None:
    """Call in the transaction that saved the project's guidelines, with the project locked."""
    last = project.guidelines_versions.order_by("number").values_list("number", flat=True).last()
    if last:
        project.guidelines_version = last + 1
        project.save(update_fields=["guidelines_version"])
        project.members.filter(guidelines_read=None).update(guidelines_read=last)
        # Its author has no need to be told, unless they have missed an earlier one.
        project.members.filter(user=by, guidelines_read=last).update(guidelines_read=last + 1)
    project.guidelines_versions.create(
        number=project.guidelines_version,
        text=project.guidelines,
        summary=summary,
        user=by,
        at=timezone.now(),
    )


def version_of(project: Project, number: int) -> GuidelinesVersion:
    if found := project.guidelines_versions.filter(number=number).first():
        return found
    raise InputError(
        f"The guidelines have no version {number}. The newest is {project.guidelines_version}."
    )


def told_of(member: Member) -> int:
    """The newest version that the person knows of. A newcomer starts from today's."""
    return member.guidelines_read or member.project.guidelines_version


def mark_read(member: Member, number: int) -> None:
    """An older tab cannot take it back."""
    version_of(member.project, number)
    Member.objects.filter(pk=member.pk, guidelines_read__lt=number).update(guidelines_read=number)


def older_labels(project: Project, event_type: str, version: GuidelinesVersion) -> QuerySet[Label]:
    """The labels with this type whose last word came from someone who had an earlier version.

    That is the adjudicator or auditor, or else either annotator. An imported or corrected label
    has no answer, and goes by its date. Labels that were sent back are sealed, and left out.
    """
    behind = Assignment.objects.filter(answer__guidelines_version__lt=version.number)
    annotators = behind.filter(
        sentence=OuterRef("pk"), round=OuterRef("sentence__round"), queue=Queue.ANNOTATE
    )
    by_annotators = Q(Exists(annotators), source__in=(Source.AGREED, Source.SINGLE))
    unchecked = Q(decided_by=None) & (by_annotators | Q(at__lt=version.at))
    of_type = LabelIndex.objects.filter(project=project, role="", type=event_type)
    return Label.objects.live(project).filter(
        Q(Exists(behind.filter(pk=OuterRef("decided_by")))) | unchecked,
        pk__in=of_type.values("sentence"),
        sentence__stage__in=SETTLED,
    )


def plan_recheck(project: Project, event_type: str, number: int) -> Plan:
    """A correction that sends a type's older labels to audit."""
    if event_type not in project.schema.event_types:
        raise InputError(f"The schema has no event type {event_type!r}.")
    older = older_labels(project, event_type, version_of(project, number))
    ids = list(older.order_by("sentence__stage", "pk").values_list("pk", flat=True))
    summary = (
        f"Sent the {event_type} labels from before version {number} of the guidelines to audit"
    )
    plan = Plan(summary, project.schema_version)
    for label in standing_labels(project, ids[:MOST_RECHECKED]):
        plan.add(label, None)
    if rest := len(ids[MOST_RECHECKED:]):
        plan.left_alone[f"One recheck takes {MOST_RECHECKED:,} labels, so run it again"] = rest
    return plan
