from django.db import models

from annotator.accounts.models import User
from annotator.projects.models import Project


class JobQueue(models.TextChoices):
    """Each has its own workers, so that an import never waits behind training."""

    LIGHT = "light"
    MODEL = "model"


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.PROTECT, null=True)
    kind = models.CharField(max_length=50)
    queue = models.CharField(max_length=10, choices=JobQueue)
    arguments = models.JSONField(default=dict)

    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True)
    cancel_asked = models.BooleanField(default=False)
    needs_tidying = models.BooleanField(default=False)  # it ended, and what it left is still there

    attempt = models.PositiveIntegerField(default=0)  # only the latest attempt may write here
    losses = models.PositiveIntegerField(default=0)  # attempts whose worker vanished
    worker = models.CharField(max_length=300, blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    touched_at = models.DateTimeField(auto_now_add=True)  # last sent, or last heartbeat
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "queue"]),
            models.Index(fields=["id"], condition=models.Q(needs_tidying=True), name="untidy_jobs"),
        ]


class Worker(models.Model):
    name = models.CharField(max_length=300, unique=True)
    queue = models.CharField(max_length=10, choices=JobQueue)
    device = models.CharField(max_length=200)
    device_fault = models.TextField(blank=True, db_default="")  # why a GPU is not used
    seen_at = models.DateTimeField()
