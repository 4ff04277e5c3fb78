"""Make a settled case a precedent, and decide which precedents are in force."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from annotator.core.errors import ConflictError
from annotator.core.revisions import check_revision
from annotator.corpus.lookup import live_sentences
from annotator.corpus.models import SETTLED, Visibility
from annotator.corpus.splits import held_out_texts
from annotator.labelling.blindness import reveal
from annotator.labelling.guidance.models import Precedent
from annotator.labelling.models import Label
from annotator.labelling.slots import lock_member, lock_sentence
from annotator.projects.log import record
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator, hold_schema
from extraction.errors import InputError
from extraction.events import Event, events_to_stored, without_confidence

MOST_PRECEDENTS = 2000
NEW = "new"  # the revision to name for a sentence that is not yet a precedent
HELD_OUT = "A precedent is never from dev or test, and a dev or test film has this text."


class Case(NamedTuple):
    """A precedent with its answer, in today's names."""

    sentence: int
    text: str
    digest: int
    film: str
    note: str
    person: str
    at: datetime
    events: tuple[Event, ...]


@transaction.atomic
def make_precedent(
    sentence_id: int,
    note: str,
    *,
    by: Member,
    events: Sequence[Event] | None = None,
    revision: str | None = None,
) -> Precedent:
    """Make a sentence a precedent, or change its note.

    `events` is an answer that was settled outside the queues, checked and in today's names. It is
    shown only while the sentence has no accepted label.
    """
    project = by.project
    hold_schema(project)
    lock_member(by)
    sentence = lock_sentence(live_sentences(project, [sentence_id])[0].pk)
    if not note.strip():
        raise InputError("A precedent needs a note that says what it settles.")
    if held_out_texts(project, [sentence.text]):
        raise ConflictError(HELD_OUT)
    old = Precedent.objects.filter(sentence=sentence).first()
    if Label.objects.filter(sentence=sentence).exists():
        is_settled = sentence.stage in SETTLED
    else:
        is_settled = events is not None or (old is not None and old.events is not None)
    if not is_settled:
        raise ConflictError("This sentence is not settled yet, so it cannot be a precedent.")
    if revision != NEW:
        check_revision(revision, {"note": old and old.note}, {"note": note}, "this precedent")
    elif old and old.note != note:
        raise ConflictError("This is a precedent already. Edit it under Guidelines, Precedents.")
    if old is None and project.precedents.count() >= MOST_PRECEDENTS:
        raise ConflictError(f"A project has at most {MOST_PRECEDENTS:,} precedents.")

    precedent = old or Precedent(
        sentence=sentence, project=project, schema_version=project.schema_version
    )
    precedent.note, precedent.user_id = note, by.user_id
    if events is not None:
        precedent.events = events_to_stored(without_confidence(events))
        precedent.schema_version = project.schema_version
    precedent.save()
    reveal(by, [sentence.pk])
    action = "changed a precedent" if old else "made a precedent"
    record(project, action, by=by.user, sentence=sentence.pk)
    return precedent


@transaction.atomic
def remove_precedent(sentence_id: int, *, by: Member) -> None:
    by.project.precedents.get(pk=sentence_id).delete()
    record(by.project, "removed a precedent", by=by.user, sentence=sentence_id)


def cases_in_force(project: Project, sentence_ids: Iterable[int]) -> list[Case]:
    """Those of these precedents that may be shown, in the same order.

    It is decided at each reading, since labels, splits and scripts change after one is made.
    """
    ids, translator, cases = list(sentence_ids), Translator(project), {}
    rows = project.precedents.filter(pk__in=ids, sentence__visibility=Visibility.LIVE)
    for row in rows.select_related("sentence__label", "sentence__film", "user"):
        sentence = row.sentence
        label = getattr(sentence, "label", None)
        answer = label or row
        if answer.events is not None and (label is None or sentence.stage in SETTLED):
            cases[row.pk] = Case(
                *(row.pk, sentence.text, sentence.digest, sentence.film.title),
                *(row.note, row.user.username, row.at),
                translator.events(answer.events, answer.schema_version),
            )
    held_out = held_out_texts(project, (case.text for case in cases.values()))
    return [cases[pk] for pk in ids if pk in cases and cases[pk].text not in held_out]
