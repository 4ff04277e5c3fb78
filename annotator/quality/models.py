from django.db import models

from annotator.accounts.models import User
from annotator.corpus.models import Sentence
from annotator.labelling.models import StoredEvents
from annotator.projects.models import Project


class PracticeSentence(models.Model):
    """A sentence that people practise on. Its current accepted label is the right answer."""

    sentence = models.OneToOneField(
        Sentence, models.CASCADE, primary_key=True, related_name="practice"
    )
    project = models.ForeignKey(Project, models.CASCADE, related_name="practice_sentences")
    note = models.TextField(blank=True)  # shown with the right answer


class PracticeAnswer(StoredEvents):
    project = models.ForeignKey(Project, models.CASCADE, related_name="practice_answers")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    score = models.FloatField()
    at = models.DateTimeField(auto_now_add=True)
