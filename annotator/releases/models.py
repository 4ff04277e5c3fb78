from datetime import datetime
from typing import TypedDict, cast

from django.db import models

from annotator.accounts.models import User
from annotator.projects.models import Project


class ReleaseJson(TypedDict):
    name: str
    text: bool
    answers: bool
    counts: dict[str, dict[str, int]]
    sha256: str
    size: int
    created_at: datetime


class Release(models.Model):
    """A zip that is written once. Nothing changes or deletes it, or this row."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases", db_index=False)
    name = models.CharField(max_length=50)
    file = models.CharField(max_length=300)  # its name in storage
    sha256 = models.CharField(max_length=64)
    size = models.BigIntegerField()
    text = models.BooleanField()
    answers = models.BooleanField()
    counts = models.JSONField()
    schema_version = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")
        ]

    @property
    def title(self) -> str:
        return f"{self.project.slug}-{self.name}"

    def to_json(self) -> ReleaseJson:
        return cast(ReleaseJson, {key: getattr(self, key) for key in ReleaseJson.__annotations__})
