from collections import Counter
from typing import Any

from django.db import connection, models

from annotator.accounts.models import User
from annotator.projects.models import Project


class Split(models.TextChoices):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


class Visibility(models.IntegerChoices):
    """Only what is live is queued, counted, searched or exported."""

    LIVE = 0
    IMPORTING = 1
    ARCHIVED = 2
    REMOVED = 3  # a sentence that a correction took out of its script, kept for its history


class Stage(models.TextChoices):
    DUPLICATE = "duplicate"  # its text is labelled in another sentence
    UNMATCHED = "unmatched"
    FILTER = "filter"
    NO_EVENT = "no_event"  # this and the next are the filter's verdicts, not accepted labels
    UNUSABLE = "unusable"
    ANNOTATE = "annotate"
    ADJUDICATE = "adjudicate"
    AUDIT = "audit"  # its accepted label stands meanwhile
    ACCEPTED = "accepted"


SETTLED = (Stage.ACCEPTED, Stage.AUDIT)  # its label is in force; one that was sent back is sealed


class Origin(models.TextChoices):
    """What brought a sentence in for labelling."""

    NONE = ""
    TEMPLATE = "template"
    SAMPLE = "sample"  # drawn at random from those that no template matched
    MODEL = "model"
    DIRECT = "direct"  # imported past the templates


class Lane(models.IntegerChoices):
    """Each lane gets a steady share of the queue. Only the first is ever put in order."""

    CHOSEN = 0
    CONTROL = 1
    HELD_OUT = 2


COMMON_POOL = 0  # of the sentences whose films have no priority


def has_live_sentence(project: Project) -> models.Q:
    """For rows that have a `sentence`. Leaving out the few others is quicker than joining all."""
    hidden = Sentence.objects.filter(
        project=project, visibility__in=set(Visibility.values) - {Visibility.LIVE}
    )
    if connection.vendor == "postgresql":  # its NOT IN turns quadratic when the list is long
        return ~models.Q(models.Exists(hidden.filter(pk=models.OuterRef("sentence"))))
    return ~models.Q(sentence__in=hidden)


def loose_key(to: "type[models.Model] | str") -> Any:
    """An optional reference with no index or constraint, where either would slow big imports."""
    return models.ForeignKey(
        to, models.DO_NOTHING, null=True, db_index=False, db_constraint=False, related_name="+"
    )


class CorpusRevision(models.Model):
    """Counts the changes to a project's sentences, so that workers can tell when to look again."""

    project = models.OneToOneField(
        Project, models.CASCADE, primary_key=True, related_name="corpus_revision"
    )
    number = models.PositiveBigIntegerField(default=0)


class Film(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="films", db_index=False)
    document = models.CharField(max_length=255)  # a script's stem, or the native `document`
    title = models.CharField(max_length=300)
    genre = models.CharField(max_length=100, blank=True)
    split = models.CharField(max_length=5, choices=Split)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "document"], name="one_film_per_document")
        ]


class Script(models.Model):
    """One imported file. A file of sentences may span many films, and then has no `film`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scripts")
    film = models.ForeignKey(Film, models.PROTECT, null=True, related_name="scripts")
    name = models.CharField(max_length=300)
    digest = models.CharField(max_length=64, blank=True)
    visibility = models.PositiveSmallIntegerField(choices=Visibility, default=Visibility.IMPORTING)
    user = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Scene(models.Model):
    script = models.ForeignKey(Script, models.CASCADE, related_name="scenes")
    number = models.PositiveIntegerField()
    heading = models.TextField(blank=True)
    place = models.TextField(blank=True)
    time_of_day = models.TextField(blank=True)


class Paragraph(models.Model):
    script = models.ForeignKey(Script, models.CASCADE, related_name="paragraphs", db_index=False)
    scene = loose_key(Scene)
    position = models.PositiveIntegerField()  # in its script, without gaps
    kind = models.CharField(max_length=15)
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["script", "position"])]


class Template(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="templates")
    type = models.CharField(max_length=100)
    pattern = models.TextField()
    # Its changes that some sentence's stored matches may not follow yet.
    unapplied = models.PositiveIntegerField(default=1)


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def live(self, project: Project) -> "SentenceQuerySet":
        return self.filter(project=project, visibility=Visibility.LIVE)

    def held_out(self, project: Project) -> "SentenceQuerySet":
        """The live sentences of dev and test, which have an index of their own."""
        return self.live(project).exclude(split=Split.TRAIN)

    def by_stage(self) -> Counter[str]:
        return Counter(dict(self.values_list("stage").annotate(n=models.Count("*")).order_by()))

    def by_id(self, project: int) -> "SentenceQuerySet":
        """A project's sentences of any visibility, in a form that the database walks by id.

        Given a plain `project = ?`, SQLite takes the queue's index, however few ids are asked for.
        """
        return self.alias(owner=models.F("project") + 0).filter(owner=project)

    def live_by_id(self, project: int) -> "SentenceQuerySet":
        return self.by_id(project).filter(visibility=Visibility.LIVE)


class Sentence(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    film = models.ForeignKey(Film, models.PROTECT, related_name="sentences")
    script = models.ForeignKey(Script, models.CASCADE, related_name="sentences")
    scene = loose_key(Scene)
    paragraph = loose_key(Paragraph)
    start = models.PositiveIntegerField(default=0)  # in its paragraph
    key = models.CharField(max_length=255, blank=True)  # the `id` of an imported row
    text = models.TextField()
    digest = models.BigIntegerField()
    extra = models.JSONField(null=True)  # an imported row's unknown keys
    # Its film's split, except in a labelled dataset, whose rows keep their own.
    split = models.CharField(max_length=5, choices=Split)
    matches = models.JSONField(null=True)  # [type, start, end, template id] for each
    origin = models.CharField(max_length=10, choices=Origin, blank=True)

    # Its place in the protocol.
    visibility = models.PositiveSmallIntegerField(choices=Visibility, default=Visibility.IMPORTING)
    stage = models.CharField(max_length=10, choices=Stage)
    round = models.PositiveIntegerField(default=1)
    taken = models.PositiveSmallIntegerField(default=0)  # slots of this stage leased or answered
    holder = models.BigIntegerField(default=0)  # the user, while exactly one slot is taken
    pool = models.BigIntegerField(default=COMMON_POOL)  # or its film's id; see `priorities`
    lane = models.PositiveSmallIntegerField(choices=Lane)
    rank = models.FloatField()  # lowest first; random in [0, 1) until something orders the lane

    objects = SentenceQuerySet.as_manager()

    class Meta:
        indexes = [
            # Finds the next sentence, and counts the stages, without touching the table.
            models.Index(
                fields=[
                    *("project", "visibility", "stage", "taken"),
                    *("pool", "lane", "rank", "holder"),
                ],
                name="sentence_queue",
            ),
            models.Index(fields=["digest"], name="sentence_digest"),
            models.Index(
                fields=["project", "visibility", "split", "digest"],
                condition=~models.Q(split=Split.TRAIN),
                name="sentence_held_out",
            ),
        ]
