"""Keep the concordance's index, and each trigger's score, in step with the accepted labels.

Storing a label only leaves it marked as unread, so submitting costs no more. Whoever needs the
index reads the marked labels first: a page a few of them, and a job the rest.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, QuerySet

from annotator.core.rows import BUSY_CHUNK, among, insert_values
from annotator.corpus.models import SETTLED, Sentence, Visibility
from annotator.labelling.models import Label
from annotator.projects.models import Project
from annotator.projects.versions import Translator, hold_schema
from annotator.quality.models import WordScore, WordUse
from extraction.progress import Progress, silently
from extraction.quality.concordance import Phrase, Use, anchors_of, phrase_of, uses_of
from extraction.quality.inconsistency import Uses, findings_of

LABELS_PER_REQUEST = 60
ROWS_PER_REQUEST = 6000  # read to score triggers
ROWS_PER_TRIGGER = 150  # what a trigger's own queries cost, in the same unit


def unread(project: Project) -> QuerySet[Label]:
    """The labels whose rows in the index are missing or out of date."""
    behind = Label.objects.filter(project=project, indexed__lt=project.schema_version)
    return behind.exclude(sentence__visibility=Visibility.IMPORTING)


def unscored(project: Project) -> QuerySet[WordScore]:
    return WordScore.objects.filter(project=project, changes__gt=F("scored")).defer("findings")


def scored(project: Project) -> QuerySet[WordScore]:
    return WordScore.objects.filter(project=project, changes=F("scored"))


def uses_matching(project: Project, phrase: Phrase) -> QuerySet[WordUse]:
    """The rows of the phrase's anchor, wherever its other words stand around it."""
    uses = WordUse.objects.filter(project=project, word__in=phrase.spellings[phrase.anchor])
    for offset, spellings in enumerate(phrase.spellings, -phrase.anchor):
        if offset == 1 and spellings:
            uses = uses.filter(after__in=spellings)
        elif offset and spellings:
            place = {"sentence": OuterRef("sentence"), "position": OuterRef("position") + offset}
            uses = uses.filter(Exists(WordUse.objects.filter(word__in=spellings, **place)))
    return uses


def read_a_few(project: Project) -> int:
    """What a request has time for. Returns how many labels are left to read."""
    ids = list(unread(project).values_list("pk", flat=True)[: LABELS_PER_REQUEST + 1])
    if ids:
        _read(project, ids[:LABELS_PER_REQUEST])
    return unread(project).count() if len(ids) > LABELS_PER_REQUEST else 0


def score_a_few(project: Project) -> int:
    """What a request has time for, most changed first. Returns how many triggers are left."""
    waiting, spent = list(unscored(project).order_by(F("scored") - F("changes"))), 0
    while waiting and spent < ROWS_PER_REQUEST:
        spent += ROWS_PER_TRIGGER + _score(project, waiting.pop(0))
    return len(waiting)


def catch_up(project: Project, progress: Progress = silently) -> int:
    """Read every label that is unread now, and score the triggers. Returns how many it read."""
    ids = sorted(unread(project).values_list("pk", flat=True))
    for start in range(0, len(ids), BUSY_CHUNK):
        progress(0.9 * start / len(ids), f"Read {start:,} of {len(ids):,} labels")
        _read(project, ids[start : start + BUSY_CHUNK])
    for row in list(unscored(project)):
        progress(0.9, "Ranking the triggers")
        _score(project, row)
    return len(ids)


@transaction.atomic
def _read(project: Project, ids: Sequence[int]) -> None:
    hold_schema(project)
    locked = Sentence.objects.filter(pk__in=among(ids)).order_by("pk")
    list(locked.select_for_update(no_key=True).values_list("pk"))
    labels, translator = Label.objects.filter(pk__in=among(ids)), Translator(project)
    new = {
        pk: uses_of(text, translator.events(events, version))
        for pk, events, version, text in labels.filter(
            sentence__stage__in=SETTLED, sentence__visibility=Visibility.LIVE
        ).values_list("pk", "events", "schema_version", "sentence__text")
    }
    old: dict[int, set[Use]] = defaultdict(set)
    stored = WordUse.objects.filter(sentence__in=among(ids))
    for pk, *columns in stored.values_list("sentence", *Use._fields):
        old[pk].add(Use._make(columns))
    changed = [pk for pk in ids if old[pk] != new.setdefault(pk, set())]
    WordUse.objects.filter(sentence__in=among(changed)).delete()
    rows = [(project.pk, pk, *use) for pk in changed for use in sorted(new[pk])]
    insert_values(WordUse, ("project_id", "sentence_id", *Use._fields), rows)
    _note_changes(project, [use for pk in changed for use in old[pk] ^ new[pk] if not use.role])
    labels.update(indexed=project.schema_version)


def _note_changes(project: Project, uses: Collection[Use]) -> None:
    """Mark the triggers whose scores these uses bear on, and add the new ones."""
    if not uses:
        return
    scores, words = WordScore.objects.filter(project=project), {use.word for use in uses}
    known = dict(scores.values_list("trigger", "pk"))
    new = sorted({use.trigger for use in uses if use.trigger}.difference(known))
    WordScore.objects.bulk_create(
        (WordScore(project=project, trigger=each) for each in new), ignore_conflicts=True
    )
    touched = among(pk for each, pk in known.items() if not words.isdisjoint(anchors_of(each)))
    rows = WordScore.objects.filter(pk__in=touched)
    list(rows.order_by("pk").select_for_update().values_list("pk"))  # in order, against deadlock
    rows.update(changes=F("changes") + 1)


def _score(project: Project, row: WordScore) -> int:
    """Returns how many rows it read. A change that comes meanwhile leaves the trigger marked."""
    phrase = phrase_of(row.trigger)
    uses = uses_matching(project, phrase).filter(role="") if phrase else WordUse.objects.none()
    alike = list(uses.values_list(*Uses._fields[:-1], "trigger").annotate(n=Count("*")).order_by())
    in_use = any(trigger == row.trigger for *_, trigger, _ in alike)
    findings = findings_of(Uses._make((*each[:-2], each[-1])) for each in alike) if in_use else []
    WordScore.objects.filter(pk=row.pk, scored__lt=row.changes).update(
        scored=row.changes, findings=findings, score=findings[0]["score"] if findings else 0
    )
    return sum(times for *_, times in alike)
