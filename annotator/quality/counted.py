"""The few sentences that figures leave out. Excluding them is quicker than joining the rest."""

from django.db.models import QuerySet

from annotator.corpus.models import Sentence, Shelf
from annotator.labelling.blindness import sealed
from annotator.projects.models import Member, Project


def shelved(project: Project) -> QuerySet[Sentence]:
    return Sentence.objects.filter(project=project, shelf__in=(Shelf.IMPORTING, Shelf.ARCHIVED))


def sealed_again(member: Member) -> QuerySet[Sentence]:
    """Sent back, and sealed for this person: the only sealed ones with a label or two answers."""
    reopened = member.project.reopenings.values("sentence")
    return sealed(member, Sentence.objects.filter(pk__in=reopened))
