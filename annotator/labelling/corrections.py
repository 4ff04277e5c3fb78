"""One admin changes accepted labels, or has them checked again: planned, applied and undone as one.

Each step locks a few sentences at a time and checks them again, so annotators never wait long and
a label that someone has changed meanwhile is left alone.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet

from annotator.accounts.models import User
from annotator.core.errors import ConflictError
from annotator.core.revisions import revision_of
from annotator.core.rows import among, chunks, set_each
from annotator.corpus.models import Sentence, Stage, Visibility
from annotator.labelling.blindness import reveal
from annotator.labelling.labels import store_labels
from annotator.labelling.linking.scenes import count_again
from annotator.labelling.models import (
    Assignment,
    Audit,
    CorrectedLabel,
    Correction,
    Label,
    PastLabel,
    Queue,
    Source,
    State,
)
from annotator.labelling.rounds import queue_audit
from annotator.labelling.settling import answer_of
from annotator.labelling.stages import interrupt
from annotator.projects.log import record
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator, hold_schema
from extraction.events import Event, events_to_stored, same_events

AT_ONCE = 100  # sentences in a transaction
KEPT = ("assisted", "note", "decided_by")  # what an undo needs of a label, beyond its history

Events = tuple[Event, ...]


class Standing(NamedTuple):
    """A live sentence's accepted label, in today's names."""

    sentence: int
    text: str
    split: str
    stage: str
    events: Events

    @property
    def revision(self) -> str:
        return revision_of({"events": events_to_stored(self.events)})

    @property
    def obstacle(self) -> str:
        """Why it cannot be corrected now. Whoever is looking at it has the last word."""
        if self.stage == Stage.ACCEPTED:
            return ""
        return "It waits for an audit" if self.stage == Stage.AUDIT else "It was sent back"


class Change(NamedTuple):
    before: Standing
    after: Events | None  # None asks for an audit


@dataclass
class Plan:
    summary: str
    schema_version: int
    changes: list[Change] = field(default_factory=list)
    left_alone: Counter[str] = field(default_factory=Counter)  # sentences, by the reason

    def add(self, label: Standing, after: Events | None) -> None:
        if label.obstacle:  # first, so that nothing depends on a label that is sealed
            self.left_alone[label.obstacle] += 1
        elif after is not None and same_events(label.events, after):
            self.left_alone["Its label would not change"] += 1
        else:
            self.changes.append(Change(label, after))

    @property
    def revision(self) -> str:
        rows = [
            (label.sentence, label.revision, after and events_to_stored(after))
            for label, after in self.changes
        ]
        return revision_of({"changes": rows})


def standing_labels(project: Project, sentence_ids: Iterable[int]) -> Iterator[Standing]:
    """In the order of their ids, sealed ones included."""
    translator = Translator(project)
    own = ("pk", "sentence__text", "sentence__split", "sentence__stage")
    labels = Label.objects.alias(owner=F("project") + 0)  # so that SQLite looks them up by id
    labels = labels.filter(owner=project.pk, sentence__visibility=Visibility.LIVE).order_by("pk")
    for ids in chunks(sorted(set(sentence_ids))):
        for row in labels.filter(pk__in=among(ids)).values_list(*own, "events", "schema_version"):
            pk, text, split, stage, events, version = row
            yield Standing(pk, text, split, stage, translator.events(events, version))


def apply(plan: Plan, reason: str, *, by: Member, revision: str | None = None) -> Correction:
    """Carry a plan out. `revision` is that of the preview which the person saw."""
    project = by.project
    if revision not in (None, plan.revision):
        raise ConflictError(
            "Some of these labels have changed since the preview, so nothing was done.",
            code="stale",
        )
    ids = [change.before.sentence for change in plan.changes]
    reveal(by, ids)  # even of those not on show, the author knows what they now say
    if any(change.after is None for change in plan.changes):
        done = recheck(project, ids, reason, by=by.user, summary=plan.summary)
    else:
        done = project.corrections.create(user=by.user, summary=plan.summary, reason=reason)
        for changes in chunks(plan.changes, AT_ONCE):
            _correct(done, changes, plan.schema_version)
        done = _finish(done, "corrected labels")
    if done is None:
        raise ConflictError("There is nothing to change in these labels now.", code="stale")
    return done


def recheck(
    project: Project,
    sentence_ids: Iterable[int],
    reason: str,
    *,
    by: User | None,
    summary: str = "Sent to audit",
) -> Correction | None:
    """Send accepted labels to the audit queue, as one correction that can be undone.

    Auditors see `reason`. Sentences that are not accepted now are passed over.
    Returns None if none was sent.
    """
    done = project.corrections.create(user=by, summary=summary, reason=reason)
    for ids in chunks(sorted(set(sentence_ids)), AT_ONCE):
        with transaction.atomic():
            sent = [s.pk for s in _lock(project, ids) if queue_audit(project, s.pk, reason)]
            CorrectedLabel.objects.bulk_create(
                CorrectedLabel(correction=done, sentence_id=audit.sentence_id, audit=audit)
                for audit in Audit.objects.filter(sentence__in=among(sent), changed=None)
            )
    return _finish(done, "sent labels to audit")


def undoable(rows: QuerySet[CorrectedLabel]) -> QuerySet[CorrectedLabel]:
    """Those on which nothing has been built since, and on which nobody is working."""
    later = CorrectedLabel.objects.filter(
        sentence=OuterRef("sentence"),
        pk__gt=OuterRef("pk"),
        audit=None,
        undone=False,
        correction__undoes=None,
    )
    still_there = Q(
        ~Exists(later),
        audit=None,
        sentence__stage=Stage.ACCEPTED,
        sentence__label__source=Source.CORRECTED,
        sentence__label__decided_by=None,
    )
    waiting = Audit.objects.filter(pk=OuterRef("audit"), changed=None)
    still_waits = Q(Exists(waiting), sentence__stage=Stage.AUDIT, sentence__taken=0)
    live = Q(sentence__visibility=Visibility.LIVE)
    return rows.filter(still_there | still_waits, live, undone=False, correction__undoes=None)


def undo(correction: Correction, *, by: Member) -> Correction:
    """Put back what a correction replaced, as new labels. Ask again to undo what was in use."""
    ids = list(undoable(correction.labels.all()).values_list("sentence", flat=True))
    undoing = by.project.corrections.create(
        user=by.user, summary=f"Undid: {correction.summary}", reason="", undoes=correction
    )
    for few in chunks(ids, AT_ONCE):
        _put_back(undoing, correction, few)
    if _finish(undoing, "undid a correction") is None:
        raise ConflictError(
            "Nothing is left to undo: its labels are undone already, have changed since, or are "
            "being checked."
        )
    return undoing


@transaction.atomic
def _correct(correction: Correction, changes: Sequence[Change], schema_version: int) -> None:
    project = correction.project
    hold_schema(project)
    if project.schema_version != schema_version:
        return
    sentences = {s.pk: s for s in _lock(project, [label.sentence for label, _ in changes])}
    now = set(standing_labels(project, sentences))
    labels = [(sentences[label.sentence], after or ()) for label, after in changes if label in now]
    rows = _replace(correction, labels)
    set_each(
        Label, "assisted", [(row.sentence_id, row.kept["assisted"]) for row in rows if row.kept]
    )


@transaction.atomic
def _put_back(undoing: Correction, correction: Correction, ids: Collection[int]) -> None:
    project = undoing.project
    hold_schema(project)
    sentences, translator = {s.pk: s for s in _lock(project, ids)}, Translator(project)
    own = correction.labels.filter(sentence__in=among(sentences))
    rows = list(undoable(own).select_related("replaced"))
    CorrectedLabel.objects.filter(pk__in=among(row.pk for row in rows)).update(undone=True)
    for row in (row for row in rows if row.audit_id):
        interrupt(sentences[row.sentence_id], Stage.ACCEPTED)
        undoing.labels.create(sentence_id=row.sentence_id, audit_id=row.audit_id)
    past = {row.sentence_id: row.replaced for row in rows if not row.audit_id}
    _replace(
        undoing,
        [(sentences[pk], translator.events(p.events, p.schema_version)) for pk, p in past.items()],
    )
    for name in ("source", "at"):
        set_each(Label, name, [(pk, getattr(label, name)) for pk, label in past.items()])
    for name in KEPT:
        set_each(Label, name, [(row.sentence_id, row.kept[name]) for row in rows if row.kept])
    # The labels have their old dates again, so the Link queue would not see that they changed.
    places = Sentence.objects.by_id(project.pk).values_list("film", flat=True)
    count_again(set(places.filter(digest__in=among(sentences[pk].digest for pk in past))))


def _replace(
    correction: Correction, labels: Sequence[tuple[Sentence, Events]]
) -> list[CorrectedLabel]:
    """Store new labels for locked sentences, and record which ones they replaced."""
    project, ids = correction.project, among(sentence.pk for sentence, _ in labels)
    kept = {row.pop("pk"): row for row in Label.objects.filter(pk__in=ids).values("pk", *KEPT)}
    store_labels(project, labels, Source.CORRECTED, note=correction.reason)
    _mark_overruled(project, {sentence.pk: events for sentence, events in labels})
    replaced = PastLabel.objects.filter(sentence__in=ids).values_list("sentence")
    return CorrectedLabel.objects.bulk_create(
        CorrectedLabel(correction=correction, sentence_id=pk, replaced_id=past, kept=kept[pk])
        for pk, past in replaced.annotate(Max("pk")).order_by("sentence")
    )


def _mark_overruled(project: Project, labels: dict[int, Events]) -> None:
    """As after an audit, so that annotators see where their answer no longer stands, and why."""
    answers = Assignment.objects.filter(
        sentence__in=among(labels),
        round=F("sentence__round"),
        queue=Queue.ANNOTATE,
        state=State.SUBMITTED,
    )
    translator = Translator(project)
    differs = [
        (each.pk, not same_events(labels[each.sentence_id], answer_of(each, translator)))
        for each in answers.select_related("answer")
    ]
    set_each(Assignment, "overruled", differs)


def _finish(correction: Correction, action: str) -> Correction | None:
    """Log it, or forget it if it reached no label."""
    if not (count := correction.labels.count()):
        correction.delete()
        return None
    record(correction.project, action, by=correction.user, labels=count, correction=correction.pk)
    return correction


def _lock(project: Project, ids: Collection[int]) -> list[Sentence]:
    own = Sentence.objects.by_id(project.pk).filter(pk__in=among(ids))
    return list(own.order_by("pk").select_for_update(no_key=True))
