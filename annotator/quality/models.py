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
    seconds = models.FloatField(default=0)
    counts = models.BooleanField(default=True)  # false once the person is asked to pass again
    at = models.DateTimeField(auto_now_add=True)


class WordUse(models.Model):
    """A word of a labelled sentence: a row for each way it is marked, or one if it is not."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="+")
    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False, related_name="+")
    position = models.PositiveIntegerField()
    word = models.CharField(max_length=40)
    type = models.CharField(max_length=100, blank=True)  # blank: not marked
    role = models.CharField(max_length=100, blank=True)  # blank: the trigger
    before = models.CharField(max_length=40, blank=True)
    after = models.CharField(max_length=40, blank=True)
    # For a trigger's first word: the trigger's dictionary form, and the nearest arguments' roles.
    trigger = models.CharField(max_length=100, blank=True)
    role_before = models.CharField(max_length=100, blank=True)
    role_after = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [
            # Counts a word's readings and finds a page of them without touching the table.
            models.Index(
                fields=["project", "word", "type", "role", "after", "sentence", "position"],
                name="word_use",
            ),
            models.Index(fields=["sentence", "position", "word"], name="word_use_place"),
        ]


class WordScore(models.Model):
    """How inconsistently a trigger is labelled. Every word that was ever a trigger has a row."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False, related_name="+")
    trigger = models.CharField(max_length=100)
    changes = models.PositiveIntegerField(default=1)  # counts the changes to its uses
    scored = models.PositiveIntegerField(default=0)  # how many of those the findings include
    score = models.FloatField(default=0)  # the highest of its findings'
    findings = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "trigger"], name="one_score_per_trigger")
        ]
