"""Find sentences that were finished before an event type was added, and so may lack its events."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.corpus.initial_stage import templates_of
from annotator.corpus.models import Sentence, Stage
from annotator.labelling.models import Assignment, CorrectedLabel, Label, LabelIndex, Queue
from annotator.projects.models import Project
from extraction.errors import InputError
from extraction.screening.screen import Screen, Template


def added_types(project: Project) -> dict[str, int]:
    """For each type that the project did not start with, the version that brought it."""
    names = {name: name for name in project.schema.event_types}  # then -> today
    added = {}
    for change in project.schema_changes.order_by("-version"):
        before = change.before.event_types
        for old, new in change.types.items():
            if new in names and new not in before:
                names[old] = names.pop(new)
        for name in set(names) - set(before):
            added[names.pop(name)] = change.version
    return added


def finished_without(project: Project, event_type: str) -> QuerySet[Sentence]:
    """Accepted, or discarded as "no event", by people who could not yet choose the type."""
    if (since := added_types(project).get(event_type)) is None:
        raise InputError(f"{event_type!r} is not a type that was added to this project's schema.")
    own = Q(sentence=OuterRef("pk"))
    # A correction, or its undo, stores the label anew, though nobody has looked for the type.
    corrected = CorrectedLabel.objects.filter(own, replaced__schema_version__lt=since)
    looked = Assignment.objects.filter(own, answer__schema_version__gte=since)
    labelled = Q(Exists(Label.objects.filter(own, schema_version__lt=since)))
    labelled |= Q(Exists(corrected), ~Exists(looked))
    has_it = Exists(LabelIndex.objects.filter(own, type=event_type))  # through a merge
    filtered = Assignment.objects.filter(own, queue=Queue.FILTER, answer__schema_version__lt=since)
    return Sentence.objects.live_by_id(project.pk).filter(
        Q(labelled, ~has_it, stage=Stage.ACCEPTED) | Q(Exists(filtered), stage=Stage.NO_EVENT),
    )


def screen_for(project: Project, event_type: str, pattern: str = "") -> Screen:
    """The type's own templates, and perhaps one more."""
    own = [template for template in templates_of(project) if template.type == event_type]
    return Screen([*own, Template(event_type, pattern)] if pattern else own)
