from django.db import models
from django.db.models import Q

from annotator.accounts.models import User
from annotator.corpus.models import Sentence, Visibility, has_live_sentence, loose_key
from annotator.projects.models import Member, Project


class Queue(models.TextChoices):
    """Each has the name of the stage that it works on."""

    FILTER = "filter"
    ANNOTATE = "annotate"
    ADJUDICATE = "adjudicate"
    AUDIT = "audit"


class State(models.TextChoices):
    LEASED = "leased"
    SUBMITTED = "submitted"
    SKIPPED = "skipped"
    EXPIRED = "expired"


class Verdict(models.TextChoices):
    KEEP = "keep"
    NO_EVENT = "no_event"
    UNUSABLE = "unusable"


class Source(models.TextChoices):
    AGREED = "agreed"
    SINGLE = "single"
    ADJUDICATED = "adjudicated"
    AUDITED = "audited"
    IMPORTED = "imported"
    CORRECTED = "corrected"  # by one admin, outside the queues
    PILOT = "pilot"  # an admin settled the answers that people gave in a pilot


class SuggestionSource(models.TextChoices):
    TEMPLATE = "template"
    STARTER = "starter"
    LLM = "llm"
    IMPORT = "import"
    PRECEDENT = "precedent"
    MODEL = "model"


class Seen(models.TextChoices):
    """What a sighting showed. Each comment says what its `subject` is."""

    ANSWERS = "answers"  # the digest of a text
    SUGGESTION = "suggestion"  # the digest of a text
    FILM_SUGGESTIONS = "film"  # the id of a film
    ALL_LABELS = "labels"  # always 0
    EVERYTHING = "everything"  # always 0; it stands while an admin never annotates


HOLDING = (State.LEASED, State.SUBMITTED)  # the states that fill a slot


class StoredEvents(models.Model):
    """Native JSON in the names of its time. Read it through a `Translator`."""

    events = models.JSONField()
    schema_version = models.PositiveIntegerField()

    class Meta:
        abstract = True


FROM_ELSEWHERE = Q(source=SuggestionSource.LLM) | Q(source=SuggestionSource.IMPORT)


class Suggestion(StoredEvents):
    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True)
    source = models.CharField(
        max_length=10, choices=SuggestionSource, default=SuggestionSource.MODEL
    )
    model_version = models.PositiveIntegerField(null=True)  # or the starter's id, if that made it
    near_misses = models.JSONField(null=True)  # events that the editor offers, but does not mark
    reason = models.CharField(max_length=200, blank=True)  # why the sentence has its rank

    class Meta:
        indexes = [
            models.Index(fields=["source"], condition=FROM_ELSEWHERE, name="suggestion_source")
        ]


class Precedence(models.Model):
    """A project's sources of suggestions, best first. There is no row while the order is usual."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True)
    sources = models.JSONField()


class Assignment(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, db_index=False)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, db_index=False)
    queue = models.CharField(max_length=10, choices=Queue)
    round = models.PositiveIntegerField()
    slot = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.LEASED)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    submitted_at = models.DateTimeField(null=True)
    revision = models.PositiveIntegerField(default=0)  # counts drafts, answers, skips and undos
    last_key = models.CharField(max_length=100, blank=True)  # of the write that made the revision

    schema_version = models.PositiveIntegerField()  # of the suggestion and its near misses
    suggestion = models.JSONField(null=True)  # a copy of what was on show: events, or hints
    suggestion_source = models.CharField(max_length=10, choices=SuggestionSource, blank=True)
    near_misses = models.JSONField(null=True)
    model_version = models.PositiveIntegerField(null=True)
    assisted = models.BooleanField(default=False)  # saw a suggestion, here or anywhere else
    lane = models.PositiveSmallIntegerField(default=0)
    reason = models.CharField(max_length=300, blank=True)  # why the sentence was offered
    guidelines_version = models.PositiveIntegerField(default=1)  # when it was handed out
    draft = models.JSONField(null=True)  # `events`, `schema_version`, `note` and `state`

    answer = models.ForeignKey(  # the latest annotation, which is the one that counts
        "Annotation", models.PROTECT, null=True, related_name="+", db_index=False
    )
    overruled = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["project", "state", "expires_at"], name="assignment_lease"),
            models.Index(
                fields=["user", "project", "state", "answer", "submitted_at", "queue", "overruled"],
                name="assignment_own",
            ),
            models.Index(
                fields=["user", "project", "state", "queue"],
                condition=Q(draft__isnull=False),
                name="assignment_drafts",
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(slot=0) | Q(slot=1, queue=Queue.ANNOTATE), name="two_slots_at_most"
            ),
            models.UniqueConstraint(
                fields=["sentence", "round", "queue", "slot"],
                condition=Q(state=State.LEASED) | Q(state=State.SUBMITTED) & ~Q(queue=Queue.AUDIT),
                name="one_person_per_slot",
            ),
            models.UniqueConstraint(
                fields=["sentence", "round", "user"],
                condition=Q(state__in=HOLDING, queue__in=(Queue.ANNOTATE, Queue.ADJUDICATE)),
                name="one_slot_per_person",
            ),
        ]


class Annotation(StoredEvents):
    """Never changed or deleted. It counts only while it is its assignment's `answer`."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="annotations")
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    note = models.TextField(blank=True)
    key = models.CharField(max_length=100, blank=True)  # tells a retry from a correction
    seconds = models.FloatField()
    late = models.BooleanField(default=False)  # came after its slot had gone
    guidelines_version = models.PositiveIntegerField(default=1)  # its author's; 0: not kept
    as_suggested = models.BooleanField(null=True)  # null: no suggestion was on show
    at = models.DateTimeField(auto_now_add=True)


class Pair(models.Model):
    """Two answers to one sentence, compared once so that agreement is a sum in SQL.

    For each measure, F1 is twice the sum of `shared` over the sum of `total`.
    """

    project = models.ForeignKey(Project, models.PROTECT)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="pairs")
    first = models.ForeignKey(Assignment, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Assignment, models.PROTECT, related_name="+", db_index=False)
    first_user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    second_user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    agreed = models.BooleanField()
    assisted = models.PositiveSmallIntegerField()  # how many of the two saw a suggestion
    with_events = models.PositiveSmallIntegerField()  # how many of the two marked any event
    day = models.DateField()
    parts = models.JSONField(default=list)  # the same counts for each type and role
    schema_version = models.PositiveIntegerField(default=1)

    trigger_id_shared = models.PositiveIntegerField()
    trigger_id_total = models.PositiveIntegerField()
    trigger_cls_shared = models.PositiveIntegerField()
    trigger_cls_total = models.PositiveIntegerField()
    argument_id_shared = models.PositiveIntegerField()
    argument_id_total = models.PositiveIntegerField()
    argument_cls_shared = models.PositiveIntegerField()
    argument_cls_total = models.PositiveIntegerField()
    argument_attached_shared = models.PositiveIntegerField()
    argument_attached_total = models.PositiveIntegerField()
    event_shared = models.PositiveIntegerField()
    event_total = models.PositiveIntegerField()


class LabelQuerySet(models.QuerySet["Label"]):
    def live(self, project: Project) -> "LabelQuerySet":
        return self.filter(project=project, sentence__visibility=Visibility.LIVE)

    def to_count(self, project: Project) -> "LabelQuerySet":
        """The same labels, for a query that reads nothing of their sentences."""
        return self.filter(has_live_sentence(project), project=project)

    def index_again(self) -> None:
        """Call after these labels' sentences were sent back, archived or restored."""
        self.update(indexed=0)


class Label(StoredEvents):
    """A sentence's accepted label."""

    sentence = models.OneToOneField(Sentence, models.PROTECT, primary_key=True)
    project = models.ForeignKey(Project, models.PROTECT, db_index=False)
    source = models.CharField(max_length=12, choices=Source)
    assisted = models.BooleanField(default=False)  # an annotator started from a suggestion
    note = models.TextField(blank=True)  # the adjudicator's or auditor's
    decided_by = loose_key(Assignment)  # the adjudication or audit that had the last word on it
    at = models.DateTimeField()
    # The id of the latest sighting of all labels when the sentence got its first label.
    after_sighting = models.BigIntegerField(default=0)
    # The schema version at which the concordance read it. 0: it has yet to, or must again.
    indexed = models.PositiveIntegerField(default=0)

    objects = LabelQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["project", "indexed"], name="label_indexed")]


class PastLabel(StoredEvents):
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="past_labels")
    source = models.CharField(max_length=12, choices=Source)
    at = models.DateTimeField()
    replaced_at = models.DateTimeField(auto_now_add=True)


class LabelIndex(models.Model):
    """An index of accepted labels in today's names: a row for each trigger and each argument."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="index_rows")
    type = models.CharField(max_length=100)
    role = models.CharField(max_length=100, blank=True)  # blank: the trigger

    class Meta:
        indexes = [models.Index(fields=["project", "role", "type", "sentence"], name="label_index")]


class Audit(models.Model):
    """A request to check an accepted label, and its outcome."""

    project = models.ForeignKey(Project, models.PROTECT)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="audits")
    random = models.BooleanField()  # only the random ones estimate the errors left
    reason = models.CharField(max_length=300)
    changed = models.BooleanField(null=True)  # null: still waiting
    assignment = loose_key(Assignment)  # the one that answered it
    label = models.JSONField(null=True)  # as it was before, so that a correction can bring it back


class Correction(models.Model):
    """One admin's change to accepted labels, or request for their audit, which is undone as one."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="corrections")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    summary = models.TextField()  # what was done, in words
    reason = models.CharField(max_length=300)
    undoes = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now_add=True)


class CorrectedLabel(models.Model):
    """What a correction did to one sentence, and all that undoing it needs."""

    correction = models.ForeignKey(Correction, models.PROTECT, related_name="labels")
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="corrections")
    audit = loose_key(Audit)  # if it asked for one; the label then stays as it was
    replaced = loose_key(PastLabel)
    kept = models.JSONField(null=True)  # the replaced label's fields that `PastLabel` lacks
    undone = models.BooleanField(default=False)


class Exclusion(models.Model):
    """Keeps a sentence out of a person's queue: they skipped it, or their work was sent back."""

    sentence = models.ForeignKey(
        Sentence, models.CASCADE, related_name="exclusions", db_index=False
    )
    user = models.ForeignKey(User, models.CASCADE, db_index=False)
    queue = models.CharField(max_length=10, choices=Queue)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sentence", "user", "queue"], name="one_exclusion")
        ]


class Sighting(models.Model):
    """A person has seen something that would inform a blind answer. Ids give the order."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="sightings", db_index=False)
    seen = models.CharField(max_length=10, choices=Seen)
    subject = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "seen", "subject"], name="one_sighting")
        ]


class Flag(models.Model):
    project = models.ForeignKey(Project, models.PROTECT)
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="flags")
    user = models.ForeignKey(User, models.PROTECT)
    comment = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
    resolved_at = models.DateTimeField(null=True)


class Reopening(models.Model):
    """An admin sent the sentence back, which opened `round`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="reopenings")
    sentence = models.ForeignKey(Sentence, models.PROTECT, related_name="reopenings")
    round = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True)
    reason = models.CharField(max_length=300, blank=True)
    at = models.DateTimeField(auto_now_add=True)
