from typing import TypedDict

from django.db import models

from annotator.jobs.models import Job


class Outcome(models.TextChoices):
    IMPORTED = "imported"
    REPEATED = "repeated"  # the project has it already
    TITLES = "titles"  # a sheet of titles and genres
    SKIPPED = "skipped"  # lay in a folder, and is neither a script nor sentences
    REFUSED = "refused"


class ReportJson(TypedDict):
    name: str
    outcome: Outcome
    message: str
    script: int | None


class Report(models.Model):
    """What became of one file of an upload."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="reports")
    position = models.PositiveIntegerField()
    name = models.TextField()
    outcome = models.CharField(max_length=10, choices=Outcome)
    message = models.TextField()
    script = models.BigIntegerField(null=True)  # no reference: the report outlives the script

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job", "position"], name="one_report_per_file")
        ]

    def to_json(self) -> ReportJson:
        outcome = Outcome(self.outcome)
        return {
            "name": self.name,
            "outcome": outcome,
            "message": self.message,
            "script": self.script,
        }
