"""Which sentences people have worked on. That work is never lost or moved."""

from django.db.models import Exists, OuterRef, Q

from annotator.labelling.models import Annotation, Assignment, Flag, Label, Queue, Reopening


def labelled() -> Q:
    """It has an accepted label or an annotation. A verdict of the filter is neither."""
    answers = Annotation.objects.filter(assignment__sentence=OuterRef("pk"))
    label = Label.objects.filter(sentence=OuterRef("pk"))
    return Q(Exists(label)) | Q(Exists(answers.exclude(assignment__queue=Queue.FILTER)))


def answered() -> Q:
    """It has a label, or an answer in any queue."""
    return labelled() | Q(Exists(Annotation.objects.filter(assignment__sentence=OuterRef("pk"))))


def touched() -> Q:
    """It has a label, or somebody has been handed it or has remarked on it."""
    found = Q()
    for model in (Label, Assignment, Flag, Reopening):
        found |= Q(Exists(model.objects.filter(sentence=OuterRef("pk"))))
    return found
