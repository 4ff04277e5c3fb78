"""The web process's side: leave a question in the database, and wait for its answer.

The database is the one thing that every machine shares, with or without Redis.
"""

import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack

from django.db.models import QuerySet

from annotator.core.errors import ConflictError
from annotator.core.prepared import Prepared
from annotator.corpus.initial_stage import text_digest
from annotator.jobs.lifecycle import live_workers
from annotator.jobs.models import JobQueue
from annotator.labelling.blindness import note_texts_suggested
from annotator.learning.active import StoredModel
from annotator.learning.models import Question
from annotator.learning.state import state_of
from annotator.projects.models import Member, Project
from annotator.projects.versions import Translator
from extraction.errors import InputError
from extraction.events import Json, Sentence
from extraction.screenplay.sentences import sentences_of

MOST_TEXTS, MOST_CHARACTERS = 200, 50_000
PATIENCE_SECONDS = 90
POLL_SECONDS = 0.005
# A web process has few threads, so only two may wait for long, as for a model that is loading.
SHORT_WAIT_SECONDS = 3
_long_waits = threading.BoundedSemaphore(2)


class NoAnswerError(Exception):
    """No worker answered. Asking again later may help."""


def model_to_ask(project: Project) -> StoredModel:
    """The live model, or the starter until there is one."""
    state = state_of(project)
    if state.live:
        return StoredModel.of_version(state.live)
    if state.starter:
        return StoredModel.of_starter(state.starter, project)
    raise ConflictError("This project has no model yet. Retrain, or import one.")


def predict(member: Member, texts: Sequence[str]) -> list[Sentence]:
    """With no texts, it only has the model loaded, and does not wait for that."""
    project = member.project
    model_to_ask(project)
    if (size := sum(map(len, texts))) > MOST_CHARACTERS:
        raise InputError(
            f"The texts have {size:,} characters; the limit is {MOST_CHARACTERS:,}. "
            "`scenemark predict` takes whole files."
        )
    question = Question.objects.create(project=project, texts=list(texts))
    if not texts:
        return []
    try:
        answer = _answer(question)
    finally:
        question.delete()
    if "error" in answer:
        raise ConflictError(answer["error"])
    note_texts_suggested(member, {text_digest(part) for text in texts for part in _parts(text)})
    if answer["schema_version"] > project.schema_version:
        project.refresh_from_db()
    names, extra = Translator(project), {"model": answer["model"]}
    return [
        Sentence(str(n), "predict", text, names.events(events, answer["schema_version"]), extra)
        for n, (text, events) in enumerate(zip(texts, answer["events"], strict=True), 1)
    ]


def _parts(text: str) -> set[str]:
    """A pasted paragraph shows the suggestions for each of its sentences."""
    plain = " ".join(text.split())
    return {text, plain, *text.splitlines(), *(words for _, words in sentences_of(plain))}


def _answer(question: Question) -> Json:
    started, long = time.monotonic(), False
    with ExitStack() as held:
        while (answer := _answer_to.first(question.pk)) is None:
            waited = time.monotonic() - started
            if waited > SHORT_WAIT_SECONDS and not long:
                if not live_workers().filter(queue=JobQueue.MODEL).exists():
                    raise NoAnswerError(
                        "No model worker is running. `scenemark worker` starts one."
                    )
                if not (long := _long_waits.acquire(blocking=False)):
                    raise NoAnswerError("The model is loading or busy. Try again in a moment.")
                held.callback(_long_waits.release)
            if waited > PATIENCE_SECONDS:
                raise NoAnswerError(f"No worker answered within {PATIENCE_SECONDS} seconds.")
            time.sleep(max(POLL_SECONDS, min(waited / 20, 0.2)))
    return Json(answer)


@Prepared
def _answer_to(question: int) -> QuerySet[Question, Json | None]:
    return Question.objects.filter(pk=question).values_list("answer", flat=True)
