"""Confirm a scene's links, correct them, or skip the scene."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from annotator.core.errors import ConflictError
from annotator.corpus.film_text import FilmText
from annotator.corpus.models import Sentence
from annotator.labelling.linking.layer import as_confirmed, names_in
from annotator.labelling.linking.leases import lock_film, other_holder
from annotator.labelling.linking.models import ConfirmedLinks, LinkAnswer, LinkAssignment, Purpose
from annotator.labelling.linking.reading import Reading, edits_of, linked_names
from annotator.labelling.linking.scenes import count_again
from annotator.labelling.models import HOLDING, State
from annotator.projects.log import record
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator, hold_schema
from extraction.errors import InputError
from extraction.events import Event
from extraction.validation import check_schema, parse_events


@dataclass(frozen=True)
class Write:
    """`sentences` holds, by id, the native events that the person saw, with their links."""

    sentences: Mapping[int, object] = field(default_factory=dict)
    schema_version: int | None = None
    revision: int | None = None
    key: str = ""  # tells a retry from a correction
    seconds: float = 0


def shows_proposals(project: Project, assignment: LinkAssignment) -> bool:
    """Two people who accept the same wrong proposal agree, so the second is shown none."""
    return assignment.purpose != Purpose.COMPARE or project.both_see_suggestions


def confirm(assignment: LinkAssignment, write: Write, *, by: Member) -> None:
    """What a label has gained since the person saw it stays unconfirmed, and is queued again."""
    project, version = by.project, by.project.schema_version
    if write.key and write.key == assignment.last_key:
        return
    seen = _checked(assignment, write, project)
    with transaction.atomic():
        hold_schema(project)
        if not _begin(assignment, write):
            return
        _require_slot(assignment)
        live = set(Sentence.objects.filter(pk__in=seen).values_list("pk", flat=True))
        stored = {pk: [event.to_json() for event in seen[pk]] for pk in sorted(live)}
        if assignment.purpose == Purpose.CONFIRM and assignment.answer_id is None:
            assignment.sampled = random.random() < project.link_sample_share
        assignment.answer = answer = LinkAnswer.objects.create(
            assignment=assignment,
            events=stored,
            schema_version=version,
            proposals_shown=shows_proposals(project, assignment),
            seconds=write.seconds,
        )
        _finish(assignment, write, State.SUBMITTED)
        if assignment.purpose != Purpose.COMPARE:
            ConfirmedLinks.objects.filter(pk__in=live).delete()
            ConfirmedLinks.objects.bulk_create(
                ConfirmedLinks(sentence_id=pk, events=events, schema_version=version, answer=answer)
                for pk, events in stored.items()
            )
            count_again([assignment.film_id])
        if assignment.purpose == Purpose.CORRECT:
            film = assignment.film.title
            record(project, "corrected links", by=by.user, film=film, sentences=len(stored))


@transaction.atomic
def skip(assignment: LinkAssignment, write: Write) -> None:
    """The scene goes to someone else. Confirming it after all undoes the skip."""
    if _begin(assignment, write):
        if assignment.state == State.SUBMITTED:
            raise ConflictError("You have confirmed this scene, so it cannot be skipped.")
        _finish(assignment, write, State.SKIPPED)


def release(assignment: LinkAssignment) -> None:
    """End the lease early. The person may still confirm the scene while nobody else has it."""
    LinkAssignment.objects.filter(pk=assignment.pk, state=State.LEASED).update(state=State.EXPIRED)


def _checked(
    assignment: LinkAssignment, write: Write, project: Project
) -> dict[int, tuple[Event, ...]]:
    if strange := write.sentences.keys() - set(assignment.sentences):
        raise InputError(f"Sentence {min(strange)} is not in this scene.")
    if (version := write.schema_version or project.schema_version) > project.schema_version:
        raise InputError(f"The schema has no version {version}. Open the scene again.")
    translator, schema, seen = Translator(project), project.schema, {}
    for pk, text in Sentence.objects.filter(pk__in=write.sentences).values_list("pk", "text"):
        events = translator.translate(parse_events(write.sentences[pk], text), version)
        seen[pk] = as_confirmed(check_schema(events, schema), schema)
    _check_names(assignment, names_in([event for events in seen.values() for event in events]))
    return seen


def _check_names(assignment: LinkAssignment, names: list[str]) -> None:
    reading = Reading(FilmText(assignment.film), edits_of(assignment.film))
    # A character whom an admin has just taken out was a fair choice, and stays out of sight.
    unknown = {n for n in names if not reading.cast.find(n) and reading.name_now(n)}
    if unknown and (unknown := unknown - set(linked_names(assignment.film))):
        raise InputError(f"Nobody in this film's cast is called “{min(unknown)}”.")


def _begin(assignment: LinkAssignment, write: Write) -> bool:
    """Lock the assignment. False: this very write has been made already."""
    lock_film(assignment.film_id)
    assignment.refresh_from_db()
    if write.key and write.key == assignment.last_key:
        return False
    if write.revision not in (None, assignment.revision):
        raise ConflictError(
            "You have answered this scene somewhere else since, so this was not saved.",
            code="stale",
        )
    return True


def _finish(assignment: LinkAssignment, write: Write, state: State) -> None:
    assignment.state, assignment.finished_at = state, timezone.now()
    assignment.revision, assignment.last_key = assignment.revision + 1, write.key
    assignment.save()


def _require_slot(assignment: LinkAssignment) -> None:
    if assignment.first_id:
        others = LinkAssignment.objects.filter(first=assignment.first_id, state__in=HOLDING)
        is_taken = others.exclude(pk=assignment.pk).exists()
    else:
        newer = ConfirmedLinks.objects.filter(
            pk__in=assignment.sentences, answer__gt=assignment.after_answer
        )
        is_taken = newer.exclude(answer__assignment__user=assignment.user_id).exists()
        is_taken = is_taken or other_holder(assignment) is not None
    if is_taken:
        raise ConflictError("This scene has gone to someone else.", code="taken")
