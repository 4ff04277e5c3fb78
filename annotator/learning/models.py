from django.db import models
from django.db.models.functions import Now

from annotator.accounts.models import User
from annotator.corpus.models import Sentence
from annotator.jobs.models import Job
from annotator.projects.models import Project


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="models", db_index=False)
    version = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True)  # null: an automatic retrain
    created_at = models.DateTimeField(auto_now_add=True)
    live_at = models.DateTimeField(null=True)  # when it last went live

    folder = models.CharField(max_length=200)  # in storage; it holds `model` and `labels`
    has_weights = models.BooleanField(default=True)
    schema_version = models.PositiveIntegerField()  # whose type and role names it predicts
    started_from = models.PositiveIntegerField(null=True)  # the version before a quick retrain
    imported_from = models.TextField(blank=True, default="")  # a file's or a project's name

    labels = models.PositiveIntegerField()  # accepted labels that it learnt from
    hours = models.FloatField()  # of people's work on the project until then
    held_out_scenes = models.BooleanField()  # dev had too few labels
    report = models.JSONField()  # the trainer's, with the scores on dev
    test_scores = models.JSONField(null=True)
    breakdown = models.JSONField()
    contest = models.JSONField(null=True)  # its and the then live model's F1, on the same labels

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="one_model_per_version")
        ]


class StarterModel(models.Model):
    """A built starter, which all the installation's projects share. The latest is the best."""

    stage = models.CharField(max_length=20)
    edition = models.CharField(max_length=64, unique=True)  # a digest of its sentences and recipe
    encoder = models.CharField(max_length=300)
    folder = models.CharField(max_length=200)  # in storage; it holds `model`
    created_at = models.DateTimeField(auto_now_add=True)


class DevReading(models.Model):
    """The events that one source of suggestions found in a project's dev sentences."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    source = models.CharField(max_length=10)
    number = models.PositiveIntegerField(default=0)  # a model's version, or the starter's id
    found = models.JSONField(default=dict)  # a schema version and events, by the text's digest

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "source", "number"], name="one_dev_reading")
        ]


class LearningState(models.Model):
    """A project's live model, its admins' choices, and how far pre-annotation is planned."""

    project = models.OneToOneField(
        Project, models.CASCADE, primary_key=True, related_name="learning"
    )
    live = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+")
    live_chosen = models.BooleanField(default=False)  # by an admin, so it suggests come what may
    starter = models.ForeignKey(StarterModel, models.SET_NULL, null=True, related_name="projects")
    compared_on = models.BigIntegerField(default=0)  # a digest of what the sources' order rests on

    retrain_every = models.PositiveIntegerField(default=0)  # new accepted labels; 0: never
    model = models.CharField(max_length=20, default="src-gat")
    encoder = models.CharField(max_length=300, blank=True)  # counts only while it is on offer
    bring_in = models.BooleanField(default=True)  # sentences that the templates miss
    replace_imported = models.BooleanField(default=False)  # suggestions
    use_starter = models.BooleanField(default=True)

    # The project's count of accepted labels when the latest model took its training data, and
    # when an automatic retrain was last tried.
    labels_at_retrain = models.PositiveIntegerField(default=0)
    labels_at_attempt = models.PositiveIntegerField(default=0)

    corpus_revision = models.PositiveBigIntegerField(default=0)  # the latest that was acted on
    requested = models.PositiveIntegerField(default=0)  # counts the requests for pre-annotation
    planned = models.PositiveIntegerField(default=0)  # the request that the chunks were made for
    planned_version = models.IntegerField(null=True)  # a `StoredModel.key`
    planned_chunks = models.PositiveIntegerField(default=0)


class Chunk(models.Model):
    """Sentences that wait for the active model's suggestions. The row is deleted once done."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()  # 0 is the head of the queue
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+", db_index=False)
    sentences = models.JSONField()


class Candidate(models.Model):
    """A sentence on the shortlist for the head of the queue, with the features to rank it by."""

    sentence = models.OneToOneField(Sentence, models.CASCADE, primary_key=True, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    model_version = models.IntegerField()  # a `StoredModel.key`
    priority = models.FloatField()
    features = models.JSONField()
    vector = models.BinaryField()

    class Meta:
        indexes = [
            models.Index(fields=["project", "model_version", "priority"], name="candidate_priority")
        ]


class LlmUse(models.Model):
    """A project's choices about the installation's LLM, and what it has spent there."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    destination = models.TextField(blank=True)  # the model and host that an admin agreed to, or off
    token_cap = models.BigIntegerField(default=1_000_000)
    teaches = models.BooleanField(default=False)
    measuring = models.BooleanField(default=False)  # an admin has asked for it to read dev

    tokens_spent = models.BigIntegerField(default=0)  # with those reserved for requests under way
    answered = models.PositiveIntegerField(default=0)
    dropped = models.JSONField(default=dict)  # a count for each reason
    useless = models.PositiveIntegerField(default=0)  # failed answers in a row
    waits_until = models.DateTimeField(null=True)  # for a rate limit or an outage to end
    waits_because = models.TextField(blank=True)


class LlmAnswer(models.Model):
    """The LLM's latest answer for one text."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    digest = models.BigIntegerField()  # of the text
    request = models.CharField(max_length=64)  # a digest of all that was sent
    setup = models.CharField(max_length=64)  # a digest of the model, the schema and the guidelines
    events = models.JSONField()
    schema_version = models.PositiveIntegerField()
    whole = models.BooleanField()  # no part of it was dropped
    failure = models.CharField(max_length=50, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "digest"], name="one_llm_answer_per_text")
        ]


class Question(models.Model):
    """Texts that wait for a loaded model. The row is deleted once its answer is read."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    texts = models.JSONField()
    asked_at = models.DateTimeField(db_default=Now())
    taken = models.BooleanField(default=False)
    answer = models.JSONField(null=True)
