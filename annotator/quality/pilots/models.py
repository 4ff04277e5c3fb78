from django.db import models

from annotator.accounts.models import User
from annotator.corpus.models import Sentence
from annotator.labelling.models import StoredEvents
from annotator.projects.models import Project


class Pilot(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="pilots", db_index=False)
    name = models.CharField(max_length=100)
    is_open = models.BooleanField(default=True)  # its sentences are handed out
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_pilot_name")]


class PilotSentence(models.Model):
    """It keeps its own text, so that people's work outlasts a correction of the script."""

    pilot = models.ForeignKey(Pilot, models.CASCADE, related_name="sentences")
    sentence = models.ForeignKey(Sentence, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()


class PilotAnswer(StoredEvents):
    """Never changed. It fills no slot of the sentence."""

    item = models.ForeignKey(PilotSentence, models.CASCADE, related_name="answers", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    seconds = models.FloatField()
    blind = models.BooleanField()  # false if they had seen answers or a suggestion by then
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_pilot_answer")]


class Settlement(StoredEvents):
    """An admin's decision on a pilot's sentence."""

    item = models.OneToOneField(PilotSentence, models.CASCADE, primary_key=True)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
