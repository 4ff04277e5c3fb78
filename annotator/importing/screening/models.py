from django.db import models

from annotator.projects.models import Project


class Report(models.Model):
    """The latest screening job's figures. Stored, so that the page opens at once at any size."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    fingerprint = models.CharField(max_length=64)  # of what was counted
    figures = models.JSONField()
    proposals = models.JSONField()  # drawn from accepted labels, so showing them costs blindness
    at = models.DateTimeField(auto_now=True)
