"""What a person is sent with an assignment: all that they may see, and nothing more."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

from django.utils.crypto import salted_hmac

from annotator.labelling.answers import retired_names, why_final
from annotator.labelling.context import context_of
from annotator.labelling.guidance.versions import told_of
from annotator.labelling.models import Assignment, Queue, State, SuggestionSource
from annotator.labelling.revisions import token_of
from annotator.labelling.settling import answer_of, audited_label, blind_answers
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from extraction.events import Event, EventJson, events_from_json, events_to_json
from extraction.words import word_spans


class MatchJson(TypedDict):
    type: str
    start: int
    end: int


class SentenceJson(TypedDict):
    id: int
    text: str
    words: list[tuple[int, int]]  # each one's start and end
    matches: list[MatchJson]
    film: str
    heading: str
    before: list[str]
    after: list[str]


class AnswerJson(TypedDict):
    events: list[EventJson]
    verdict: str
    note: str


class AssignmentJson(TypedDict):
    id: int
    queue: Queue
    state: State
    revision: int  # rises with each stored draft, answer, skip or undo
    last_key: str  # the `key` of the write that made this revision
    token: str  # ties a write to this sentence
    expires_at: datetime
    schema_version: int
    guidelines_version: int  # the newest
    guidelines_read: int  # the newest that you have been told of
    sentence: SentenceJson
    suggestion: list[EventJson] | None
    hints: list[EventJson]  # triggers that templates point to, where there is no suggestion
    suggestion_source: SuggestionSource | None  # of the suggestion or the hints
    near_misses: list[EventJson]  # the model's less likely events, which come with a suggestion
    draft: list[EventJson] | None
    draft_note: str
    draft_state: Any
    retired: list[str]  # types and roles that the schema has taken from the draft or the answer
    answers: list[list[EventJson]] | None
    label: list[EventJson] | None
    reason: str
    answer: AnswerJson | None
    correctable: bool


def assignments_json(member: Member, assignments: Sequence[Assignment]) -> list[AssignmentJson]:
    translator = Translator(member.project)
    return [_assignment_json(member, assignment, translator) for assignment in assignments]


def _assignment_json(member: Member, assignment: Assignment, names: Translator) -> AssignmentJson:
    sentence, queue = assignment.sentence, Queue(assignment.queue)
    context = context_of(sentence)

    def shown(events: Sequence[Event]) -> Any:
        return events_to_json(events, sentence.text)

    result: AssignmentJson = {
        "id": assignment.pk,
        "queue": queue,
        "state": State(assignment.state),
        "revision": assignment.revision,
        "last_key": assignment.last_key,
        "token": token_of(assignment),
        "expires_at": assignment.expires_at,
        "schema_version": names.project.schema_version,
        "guidelines_version": names.project.guidelines_version,
        "guidelines_read": told_of(member),
        "sentence": {
            "id": sentence.pk,
            "text": sentence.text,
            "words": [*word_spans(sentence.text)],
            # A match hints at a type, which would steer a blind answer.
            "matches": [
                {"type": name, "start": start, "end": end}
                for name, start, end, _ in (queue == Queue.FILTER and sentence.matches) or ()
            ],
            "film": context.film,
            "heading": context.heading,
            "before": context.before,
            "after": context.after,
        },
        "suggestion": None,
        "hints": [],
        "suggestion_source": None,
        "near_misses": shown(names.events(assignment.near_misses or (), assignment.schema_version)),
        "draft": None,
        "draft_note": "",
        "draft_state": None,
        "retired": [],
        "answers": None,
        "label": None,
        "reason": assignment.reason if queue == Queue.AUDIT else "",
        "answer": None,
        "correctable": why_final(assignment, member) is None,
    }
    if assignment.suggestion is not None:
        offered = shown(names.events(assignment.suggestion, assignment.schema_version))
        source = SuggestionSource(assignment.suggestion_source or SuggestionSource.MODEL)
        result["suggestion_source"] = source
        if source == SuggestionSource.TEMPLATE:
            result["hints"] = offered
        else:
            result["suggestion"] = offered

    def own_marks(stored: list[EventJson], version: int) -> Any:
        events = events_from_json(stored)
        result["retired"] = retired_names(events, version, names)
        return shown(names.translate(events, version))

    if answer := assignment.answer:
        events = own_marks(answer.events, answer.schema_version)
        result["answer"] = {"events": events, "verdict": answer.verdict, "note": answer.note}
    if draft := assignment.draft:
        result["draft"] = own_marks(draft["events"], draft["schema_version"])
        result["draft_note"] = draft.get("note", "")
        result["draft_state"] = json.loads(draft.get("state", "null"))
    held = (assignment.state, assignment.round, queue) == (
        State.LEASED,
        sentence.round,
        sentence.stage,
    )
    if held or result["correctable"]:
        if queue == Queue.ADJUDICATE:
            answers = sorted(blind_answers(sentence), key=_secret_order)
            result["answers"] = [shown(answer_of(each, names)) for each in answers]
        elif queue == Queue.AUDIT:
            label = audited_label(assignment)
            result["label"] = shown(names.events(label["events"], label["schema_version"]))
    return result


def _secret_order(assignment: Assignment) -> bytes:
    """Random to the reader, yet the same after a reload."""
    return salted_hmac("answer order", str(assignment.pk)).digest()
