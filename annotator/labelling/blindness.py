"""Whoever has seen the answers or the suggestion for a text is not given it to label blind.

Any page or download that shows answers, comments, labels or suggestions calls this module first.
It records the sighting, and takes back the leases that the person can no longer answer blind.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.core.rows import among, chunks
from annotator.corpus.models import Sentence, Stage
from annotator.labelling.leases import take_back_informed
from annotator.labelling.models import Annotation, Assignment, Flag, Queue, Seen, State
from annotator.labelling.sightings import Knowledge, record_sightings
from annotator.labelling.slots import lock_member
from annotator.projects.log import record
from annotator.projects.models import Member

# A sentence at one of these stages may still be handed out for a blind answer in this round.
UNDECIDED = (Stage.UNMATCHED, Stage.FILTER, Stage.NO_EVENT, Stage.UNUSABLE, Stage.ANNOTATE)


def sealed(member: Member, sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    """Those whose answers and comments this person must not be shown until they `reveal` them."""
    knowledge = Knowledge.of(member)
    if not knowledge.annotates:
        return sentences.none()
    answered = Assignment.objects.filter(
        sentence=OuterRef("pk"),
        round=OuterRef("round"),
        user=member.user_id,
        queue=Queue.ANNOTATE,
        state=State.SUBMITTED,
    )
    undecided = sentences.filter(stage__in=UNDECIDED)
    return undecided.filter(~Exists(answered), ~knowledge.saw_answers())


def sealed_again(member: Member) -> QuerySet[Sentence]:
    """Sent back, and sealed for this person: the only sealed ones with a label or two answers."""
    reopened = member.project.reopenings.values("sentence")
    return sealed(member, Sentence.objects.filter(pk__in=reopened))


def open_up(member: Member, sentence_ids: Iterable[int]) -> set[int]:
    """Of these sentences, the ones whose answers may be shown. They are recorded as seen."""
    opened: set[int] = set()
    for chunk in chunks(sentence_ids):
        hidden = sealed(member, Sentence.objects.filter(pk__in=among(chunk)))
        opened |= set(chunk) - set(hidden.values_list("pk", flat=True))
    reveal(member, opened)
    return opened


def reveal(member: Member, sentence_ids: Iterable[int]) -> None:
    """Call before showing these sentences' answers: the person gives up labelling them blind."""
    unseen = Sentence.objects.exclude(Knowledge.of(member).saw_answers())
    for chunk in chunks(sentence_ids):
        if digests := list(unseen.filter(pk__in=among(chunk)).values_list("digest", flat=True)):
            _note(member, Seen.ANSWERS, digests)


@transaction.atomic
def note_labels_seen(member: Member) -> None:
    """Call before showing accepted labels in bulk. It writes one row, however many there are."""
    lock_member(member)
    member.sightings.filter(seen=Seen.ALL_LABELS).delete()
    _note(member, Seen.ALL_LABELS, [0])


def note_suggestions_seen(member: Member, film_ids: Iterable[int]) -> None:
    """Call before showing suggestions outside an assignment."""
    _note(member, Seen.FILM_SUGGESTIONS, film_ids)


@transaction.atomic
def stop_annotating(member: Member) -> None:
    """Nothing is sealed for this person from now on, and they are given nothing to label blind."""
    lock_member(member)
    if Knowledge.of(member).annotates:
        _note(member, Seen.EVERYTHING, [0])
        record(member.project, "chose never to annotate", by=member.user)


@transaction.atomic
def resume_annotating(member: Member) -> None:
    """Searches and counts hid nothing from them, so all that was said so far counts as seen."""
    lock_member(member)
    if not member.sightings.filter(seen=Seen.EVERYTHING).delete()[0]:
        return
    note_labels_seen(member)
    said = Annotation.objects.filter(
        assignment__project=member.project_id, assignment__sentence__label=None
    ).exclude(assignment__queue=Queue.FILTER, note="")
    flags = Flag.objects.filter(project=member.project_id).values_list("sentence", flat=True)
    reveal(member, {*said.values_list("assignment__sentence", flat=True), *flags})
    record(member.project, "chose to annotate again", by=member.user)


def note_texts_suggested(member: Member, digests: Iterable[int]) -> None:
    """Call before showing a model's events for texts that the project may have, now or later."""
    _note(member, Seen.SUGGESTION, digests)


def has_seen_suggestions(member: Member, film_id: int) -> bool:
    return film_id in Knowledge.of(member).films


@transaction.atomic
def _note(member: Member, seen: Seen, subjects: Iterable[int]) -> None:
    lock_member(member)
    record_sightings(member, seen, subjects)
    take_back_informed(member)
