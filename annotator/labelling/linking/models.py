from django.db import models
from django.db.models import Q

from annotator.accounts.models import User
from annotator.corpus.models import Film, Sentence
from annotator.labelling.models import HOLDING, State, StoredEvents
from annotator.projects.models import Project


class CastEdit(models.Model):
    """In this film, `form` means `meaning`. See `extraction.characters.cast.Edits`."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="cast_edits", db_index=False)
    form = models.CharField(max_length=100)
    meaning = models.CharField(max_length=100, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "form"], name="one_edit_per_form")]


class Purpose(models.TextChoices):
    CONFIRM = "confirm"
    COMPARE = "compare"  # a second person's answer, which only measures agreement
    CORRECT = "correct"  # an admin opened the scene from its film


class LinkAssignment(models.Model):
    """One person's lease on a scene or a few. It lists sentences, since scenes may be corrected."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="link_assignments")
    user = models.ForeignKey(User, models.PROTECT)
    sentences = models.JSONField()  # their ids
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.CONFIRM)
    first = models.ForeignKey("self", models.CASCADE, null=True, related_name="seconds")
    sampled = models.BooleanField(default=False)  # a second person is to do it too
    state = models.CharField(max_length=10, choices=State, default=State.LEASED)
    expires_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    after_answer = models.BigIntegerField(default=0)  # the latest answer's id, when it was leased
    revision = models.PositiveIntegerField(default=0)  # counts answers and skips
    last_key = models.CharField(max_length=100, blank=True)  # of the write that made the revision
    answer = models.ForeignKey(  # the latest, which is the one that counts
        "LinkAnswer", models.SET_NULL, null=True, related_name="+", db_index=False
    )

    class Meta:
        indexes = [models.Index(fields=["project", "state", "sampled"], name="link_assignment")]
        constraints = [
            models.UniqueConstraint(
                fields=["first"], condition=Q(state__in=HOLDING), name="one_second_answer"
            )
        ]


class LinkAnswer(models.Model):
    """Never changed. A correction is a new one."""

    assignment = models.ForeignKey(LinkAssignment, models.CASCADE, related_name="answers")
    events = models.JSONField()  # by a sentence's id, as in `ConfirmedLinks`
    schema_version = models.PositiveIntegerField()
    proposals_shown = models.BooleanField()
    seconds = models.FloatField()
    at = models.DateTimeField(auto_now_add=True)


class ConfirmedLinks(StoredEvents):
    """The links of one place in a film: its events as they were seen, with only person roles."""

    sentence = models.OneToOneField(
        Sentence, models.CASCADE, primary_key=True, related_name="links"
    )
    answer = models.ForeignKey(LinkAnswer, models.CASCADE, null=True)  # null: imported


class LinkProgress(models.Model):
    """How many of a film's scenes wait. It holds while the film's labels are as `revision` says."""

    film = models.OneToOneField(Film, models.CASCADE, primary_key=True)
    revision = models.CharField(max_length=16)
    waiting = models.PositiveIntegerField()
