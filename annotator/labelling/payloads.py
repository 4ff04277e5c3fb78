"""What a person is sent with an assignment: all that they may see, and nothing more."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict

from django.utils.crypto import salted_hmac

from annotator.corpus.models import Stage
from annotator.labelling.answers import is_correctable
from annotator.labelling.context import context_of
from annotator.labelling.models import Assignment, Label, Queue, State
from annotator.labelling.settling import answer_of, blind_answers
from annotator.projects.models import Project
from annotator.projects.versions import Translator
from extraction.events import Event, EventJson, events_to_json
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


class AssignmentJson(TypedDict):
    id: int
    queue: Queue
    state: State
    expires_at: datetime
    schema_version: int
    sentence: SentenceJson
    suggestion: list[EventJson] | None
    near_misses: list[EventJson]  # the model's less likely events, which come with a suggestion
    draft: list[EventJson] | None
    answers: list[list[EventJson]] | None
    label: list[EventJson] | None
    reason: str
    answer: AnswerJson | None
    correctable: bool


def assignments_json(project: Project, assignments: Sequence[Assignment]) -> list[AssignmentJson]:
    translator = Translator(project)
    return [_assignment_json(assignment, translator) for assignment in assignments]


def _assignment_json(assignment: Assignment, names: Translator) -> AssignmentJson:
    sentence, queue = assignment.sentence, Queue(assignment.queue)
    context = context_of(sentence)

    def shown(events: Sequence[Event]) -> Any:
        return events_to_json(events, sentence.text)

    result: AssignmentJson = {
        "id": assignment.pk,
        "queue": queue,
        "state": State(assignment.state),
        "expires_at": assignment.expires_at,
        "schema_version": names.project.schema_version,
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
        "near_misses": shown(names.events(assignment.near_misses or (), assignment.schema_version)),
        "draft": None,
        "answers": None,
        "label": None,
        "reason": assignment.reason if queue == Queue.AUDIT else "",
        "answer": None,
        "correctable": is_correctable(assignment, sentence),
    }
    if assignment.suggestion is not None:
        result["suggestion"] = shown(names.events(assignment.suggestion, assignment.schema_version))
    if draft := assignment.draft:
        result["draft"] = shown(names.events(draft["events"], draft["schema_version"]))
    if assignment.answer is not None:
        events = shown(answer_of(assignment, names))
        result["answer"] = {"events": events, "verdict": assignment.answer.verdict}
    if (assignment.state, assignment.round) == (State.LEASED, sentence.round):
        if queue == Queue.ADJUDICATE and sentence.stage == Stage.ADJUDICATE:
            answers = sorted(blind_answers(sentence), key=_secret_order)
            result["answers"] = [shown(answer_of(answer, names)) for answer in answers]
        elif queue == Queue.AUDIT:
            label = Label.objects.get(sentence=sentence)
            result["label"] = shown(names.events(label.events, label.schema_version))
    return result


def _secret_order(assignment: Assignment) -> bytes:
    """Random to the reader, yet the same after a reload."""
    return salted_hmac("answer order", str(assignment.pk)).digest()
