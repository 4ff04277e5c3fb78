"""Settle a pilot's sentence, and make it a precedent or a practice sentence."""

from dataclasses import dataclass

from django.db import transaction

from annotator.core.errors import ConflictError
from annotator.core.revisions import Content, check_revision
from annotator.corpus.models import Sentence, Stage
from annotator.labelling import corrections
from annotator.labelling.answers import parse_marks
from annotator.labelling.blindness import UNDECIDED, reveal
from annotator.labelling.guidance.precedents import make_precedent
from annotator.labelling.labels import store_labels
from annotator.labelling.models import Source
from annotator.labelling.slots import lock_member, lock_sentence
from annotator.labelling.stages import interrupt
from annotator.projects.log import record
from annotator.projects.models import Member
from annotator.projects.versions import Translator, hold_schema
from annotator.quality import practice
from annotator.quality.pilots.models import Pilot, PilotSentence, Settlement
from annotator.quality.pilots.setup import usable
from extraction.events import Event, events_to_stored

Events = tuple[Event, ...]


@dataclass(frozen=True)
class Decision:
    events: object  # native JSON, not yet checked
    note: str = ""
    precedent: bool = False
    practice: bool = False
    schema_version: int | None = None
    revision: str | None = None


def content(settled: Events | None, note: str, label: Events | None) -> Content:
    """All that settling a sentence replaces."""
    stored = [None if events is None else events_to_stored(events) for events in (settled, label)]
    return {"settled": stored[0], "note": note, "label": stored[1]}


@transaction.atomic
def settle(pilot: Pilot, item_id: int, decision: Decision, *, by: Member) -> str:
    """The events become the accepted label. Returns why they could not, or ""."""
    project = by.project
    hold_schema(project)
    lock_member(by)
    item = pilot.sentences.get(pk=item_id)
    if not item.sentence_id or not usable(project, pilot.sentences.filter(pk=item.pk)):
        raise ConflictError("This sentence is archived, removed, or now in dev or test.")
    reveal(by, [item.sentence_id])
    sentence, names = lock_sentence(item.sentence_id), Translator(project)
    events = names.translate(
        *parse_marks(decision.events, decision.schema_version, item.text, project)
    )
    old = Settlement.objects.filter(item=item).first()
    label = next(corrections.standing_labels(project, [sentence.pk]), None)
    before = content(
        names.events(old.events, old.schema_version) if old else None,
        old.note if old else "",
        label.events if label else None,
    )
    obstacle = label.obstacle if label else _obstacle(item, sentence, by)
    after = content(events, decision.note, (label and label.events) if obstacle else events)
    check_revision(decision.revision, before, after, "this sentence")
    if obstacle and (decision.practice or (label and decision.precedent)):
        raise ConflictError(f"{obstacle}, so it has no settled label to show people yet.")

    stored = {"events": events_to_stored(events), "schema_version": project.schema_version}
    Settlement.objects.update_or_create(
        {**stored, "note": decision.note, "user": by.user}, item=item
    )
    if label:
        plan = corrections.Plan(f"Settled in the pilot “{pilot.name}”", project.schema_version)
        plan.add(label, events)
        if plan.changes:
            corrections.apply(plan, decision.note[:300], by=by)
    elif not obstacle:
        store_labels(project, [(sentence, events)], Source.PILOT, note=decision.note)
        interrupt(sentence, Stage.ACCEPTED)
    if decision.precedent:
        make_precedent(sentence.pk, decision.note, by=by, events=events)
    if decision.practice:
        practice.mark(project, [sentence.pk], decision.note, by=by.user)
    record(project, "settled a pilot's sentence", by=by.user, name=pilot.name, sentence=sentence.pk)
    return obstacle


def _obstacle(item: PilotSentence, sentence: Sentence, by: Member) -> str:
    """Why a decision cannot be an unlabelled sentence's accepted label."""
    if sentence.stage == Stage.DUPLICATE:
        return "Its text is now labelled in another place"
    if sentence.taken or sentence.stage not in UNDECIDED:
        return "People are working on it in the queues"
    needed = by.project.annotations_per_sentence
    answers = item.answers.filter(blind=True)
    if needed == 1:
        return "" if answers.exists() else "Nobody has answered it"
    if answers.exclude(user=by.user_id).count() < needed:
        return "Fewer than two people besides you have answered it"
    return ""
