from django.db import models

from annotator.accounts.models import User
from annotator.corpus.models import Sentence
from annotator.labelling.models import Assignment, Flag
from annotator.projects.models import Project


class GuidelinesVersion(models.Model):
    """The guidelines as they were saved once. The project holds the newest text too."""

    project = models.ForeignKey(
        Project, models.CASCADE, related_name="guidelines_versions", db_index=False
    )
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    summary = models.CharField(max_length=300, blank=True)  # its author's words on what changed
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_guidelines_version")
        ]


class Reply(models.Model):
    """A message in a flag's thread, after the flag's own comment."""

    flag = models.ForeignKey(Flag, models.CASCADE, related_name="replies")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField()
    unread = models.BooleanField()  # by the flag's author
    at = models.DateTimeField(auto_now_add=True)


class Precedent(models.Model):
    """A settled case that annotators can look up. Its answer is the sentence's accepted label."""

    sentence = models.OneToOneField(
        Sentence, models.CASCADE, primary_key=True, related_name="precedent"
    )
    project = models.ForeignKey(Project, models.CASCADE, related_name="precedents")
    note = models.TextField()
    # An answer settled outside the queues. It stands only while the sentence has no label.
    events = models.JSONField(null=True)
    schema_version = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now=True)


class ShownPrecedent(models.Model):
    """The editor offered a precedent with an assignment. It outlives the precedent."""

    assignment = models.ForeignKey(
        Assignment, models.CASCADE, related_name="shown_precedents", db_index=False
    )
    precedent = models.BigIntegerField()  # the id of its sentence

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "precedent"], name="one_shown_precedent")
        ]
