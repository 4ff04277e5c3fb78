import json
from functools import lru_cache

from django.db import models

from annotator.accounts.models import User
from extraction.schema import Schema


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    ADMIN = "admin"


_ROLES = Role.values


class Project(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    language = models.CharField(max_length=10, default="en")
    guidelines = models.TextField(blank=True)
    guidelines_version = models.PositiveIntegerField(default=1)

    # Text, because PostgreSQL's JSON type would lose the order of the types.
    schema_text = models.TextField()
    schema_version = models.PositiveIntegerField(default=1)
    looks = models.JSONField(default=dict)  # the admin's keys and colours for types and roles

    filter_hits = models.BooleanField(default=True)
    include_dialogue = models.BooleanField(default=False)
    annotations_per_sentence = models.PositiveSmallIntegerField(default=2)
    reserve_adjudication = models.BooleanField(default=False)
    both_see_suggestions = models.BooleanField(default=False)
    lease_minutes = models.PositiveIntegerField(default=30)
    sample_share = models.FloatField(default=0.05)  # of the sentences that no template matched
    audit_share = models.FloatField(default=0.03)  # of the sentences that two people agreed on
    link_queue = models.BooleanField(default=False)
    link_sample_share = models.FloatField(default=0.05)  # of the scenes, linked a second time
    practice_mark = models.FloatField(default=0)  # what newcomers must score; 0: not required

    priorities = models.JSONField(default=list)  # of films; read them through `corpus.priorities`

    created_at = models.DateTimeField(auto_now_add=True)
    archived_at = models.DateTimeField(null=True)

    @property
    def schema(self) -> Schema:
        return _parse_schema(self.schema_text)

    @schema.setter
    def schema(self, schema: Schema) -> None:
        self.schema_text = json.dumps(schema.to_json(), ensure_ascii=False)


@lru_cache(maxsize=64)
def _parse_schema(text: str) -> Schema:
    return Schema.from_json(json.loads(text))


class SchemaChange(models.Model):
    """How names map from the version before to `version`. A null name is retired."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schema_changes")
    version = models.PositiveIntegerField()
    types = models.JSONField(default=dict)
    roles = models.JSONField(default=dict)
    attributes = models.JSONField(default=dict)  # as `extraction.schema.ValueRenames`
    schema_before = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="one_change_per_version")
        ]

    @property
    def before(self) -> Schema:
        return _parse_schema(self.schema_before)


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    # The last version of the guidelines that they were told of. Null: none is newer than they are.
    guidelines_read = models.PositiveIntegerField(null=True)
    practised_at = models.DateTimeField(null=True)
    archived_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    @property
    def must_practise(self) -> bool:
        return self.project.practice_mark > 0 and not self.practised_at and self.role != Role.ADMIN

    def has_role(self, role: Role) -> bool:
        return _ROLES.index(self.role) >= _ROLES.index(role)


class Invitation(models.Model):
    """A link that works once. With no project, it makes the installation's first admin."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    made_by = models.ForeignKey(User, models.CASCADE, null=True)  # null: the command line
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class LogEntry(models.Model):
    """Who changed what. Annotations are their own record, so they leave no entry."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="log")
    user = models.ForeignKey(User, models.PROTECT, null=True)  # null: the command line
    action = models.CharField(max_length=100)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(auto_now_add=True)
