"""The LLM's job: measure it on dev if asked to, work ahead of the queue, and then label to teach.

What is left to do follows from the stored answers, so the job can end at any point and resume.
"""

import time
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from annotator.core.rows import chunks
from annotator.corpus.initial_stage import text_digest
from annotator.corpus.models import CorpusRevision, Sentence, Split
from annotator.corpus.splits import held_out_texts
from annotator.jobs.kinds import Run, job_kind
from annotator.jobs.models import Job, JobQueue, JobState
from annotator.labelling.accepted import Accepted
from annotator.labelling.models import Label, Suggestion
from annotator.labelling.suggestions import NewSuggestion, store_suggestions
from annotator.learning import sources
from annotator.learning.dev_set import dev_labels, is_enough
from annotator.learning.held_out import hold_out_scenes
from annotator.learning.llm import choosing
from annotator.learning.llm.choosing import AHEAD, MOST_TAUGHT, SOURCE
from annotator.learning.llm.config import configured_endpoint, destination_of
from annotator.learning.llm.ledger import StoredLedger
from annotator.learning.models import LlmUse
from annotator.learning.predictors import texts_learnt
from annotator.learning.state import state_of
from annotator.learning.training_data import MOST_DEV, trainable
from annotator.projects.models import Project
from extraction import events
from extraction.errors import InputError
from extraction.events import Json
from extraction.llm.answers import NO_ANSWER
from extraction.llm.errors import CapReachedError, UnavailableError

if TYPE_CHECKING:
    from extraction.llm.predictor import Llm

MEASURED = 200  # dev sentences
MOST_EXAMPLES = 5000  # the latest labels, among which the nearest are found
TURN_SECONDS = 300  # after which the next job starts with the newest labels
GRACE_SECONDS = 5  # that another job waits for the requests under way, which are paid for
TAUGHT_AT_ONCE = 20  # before the head of the queue is looked at again


class _TurnOver(Exception):
    """The job ends early, and the check for due work starts the next."""


def _tidy(job: Job) -> None:
    """A cancel ends a measurement, so that resuming sends no more dev text."""
    later = job.project.jobs.filter(kind=job.kind, pk__gt=job.pk)
    if job.state == JobState.CANCELLED and not later.exists():
        LlmUse.objects.filter(pk=job.project_id).update(measuring=False)


@job_kind("ask the LLM", JobQueue.LIGHT, tidy=_tidy)
def llm_job(run: Run) -> Json:
    turn = Turn(run)
    try:
        turn.work()
    except _TurnOver:
        pass
    except UnavailableError as error:
        until = Now() + timedelta(seconds=error.seconds)
        turn.ledger.row.update(waits_until=until, waits_because=str(error))
    except CapReachedError:
        if turn.ledger.still_on.exists():
            raise
    return {"sentences": turn.asked}


def ready() -> Q:
    """The projects whose LLM is on, and has not been told to wait."""
    in_time = Q(waits_until=None) | Q(waits_until__lte=Now())
    return in_time & ~Q(destination="") & Q(project__archived_at=None)


def has_work(use: LlmUse) -> bool:
    """A job fills the whole head of the queue, and the next is due when half of that is used."""
    if use.measuring or not choosing.is_worth_asking(use.project):
        return use.measuring
    ledger = StoredLedger(use)
    head = choosing.head_of_queue(use.project, AHEAD // 2)
    return any(_lacking(ledger, head)) or bool(_to_teach_from(use, ledger))


def _lacking(ledger: StoredLedger, head: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Those without an answer, and those whose answer is not their suggestion."""
    answers = ledger.current(each.digest for each in head)
    shown = Suggestion.objects.filter(pk__in=[each.pk for each in head], source=SOURCE)
    suggested = set(shown.values_list("pk", flat=True))
    usable = [each for each in head if each.digest in answers and not answers[each.digest].failure]
    return (
        [each for each in head if each.digest not in answers],
        [each for each in usable if each.pk not in suggested],
    )


def _to_teach_from(use: LlmUse, ledger: StoredLedger) -> list[str]:
    left = MOST_TAUGHT - ledger.answers[:MOST_TAUGHT].count() if use.teaches else 0
    return choosing.to_teach_from(use.project, min(left, TAUGHT_AT_ONCE)) if left else []


def _state(project: Project) -> object:
    """Once any of this changes, a turn's prompt or its examples may be wrong."""
    own = Project.objects.filter(pk=project.pk).values_list("schema_version", "guidelines")
    return own.first(), CorpusRevision.objects.filter(pk=project.pk).values_list("number").first()


def _waiting_jobs() -> QuerySet[Job]:
    return Job.objects.filter(queue=JobQueue.LIGHT, state=JobState.QUEUED)


class Turn:
    def __init__(self, run: Run) -> None:
        self.run, self.project = run, run.project
        self.began_with, self.started = _state(self.project), time.monotonic()
        self.project.refresh_from_db()
        self.use = LlmUse.objects.get(pk=self.project.pk)
        self.use.project = self.project
        self.ledger = StoredLedger(self.use)
        self.asked = 0
        self.others_since: float | None = None  # when another job was first seen waiting

    def work(self) -> None:
        while use := self.ledger.still_on.filter(ready()).first():
            if use.measuring:
                self._measure()
            elif not choosing.is_worth_asking(self.project):
                return
            elif not self._work_ahead():
                if not (texts := _to_teach_from(use, self.ledger)):
                    return
                done = self.ledger.answers.count() / MOST_TAUGHT
                for some in chunks(texts, self.llm.endpoint.parallel):
                    self.run.progress(done, "Labelling sentences for the model to learn from")
                    self._ask(some)

    @cached_property
    def llm(self) -> "Llm":
        from extraction.llm.predictor import Llm  # the `openai` package is slow to load

        try:
            endpoint = configured_endpoint()
        except ImproperlyConfigured as error:
            raise InputError(str(error)) from None
        if endpoint is None or destination_of(endpoint) != self.use.destination:
            raise InputError(
                f"Nothing was sent. The project agreed to {self.use.destination}, but this "
                f"worker is set to {destination_of(endpoint) or 'no LLM'}."
            )
        llm = Llm(
            endpoint,
            self.project.schema,
            self.ledger,
            guidelines=self.project.guidelines,
            labelled=self._examples(),
            sleep=self._sleep,
            while_waiting=self._step_aside,
        )
        llm.useless = self.use.useless
        return llm

    def _examples(self) -> list[events.Sentence]:
        """The latest training labels, except the scenes that a retrain would score on.

        The LLM's answers may teach a model, and would carry those scenes' labels to it.
        """
        labels = Label.objects.live(self.project).filter(sentence__split=Split.TRAIN)
        if is_enough(dev_labels(self.project, MOST_DEV)):
            latest = labels.filter(pk__in=labels.order_by("-pk").values("pk")[:MOST_EXAMPLES])
            return list(trainable(Accepted(self.project, latest)).values())
        every = list(trainable(Accepted(self.project, labels)).values())
        with TemporaryDirectory() as local:
            seen = texts_learnt(state_of(self.project).live, Path(local))
        held_out = {each.text for each in hold_out_scenes(every, seen)}
        return [each for each in every if each.text not in held_out][-MOST_EXAMPLES:]

    def _measure(self) -> None:
        """The one time that dev text is sent. A refusal counts as finding nothing."""
        dev = [sentence.text for sentence in sources.dev_sentences(self.project)]
        in_test = held_out_texts(self.project, dev, splits=[Split.TEST])
        texts = {text_digest(text): text for text in dev if text not in in_test}
        texts = dict(list(texts.items())[:MEASURED])
        answers = self.ledger.current(texts)
        left = [text for digest, text in texts.items() if digest not in answers]
        done = len(answers)
        for some in chunks(left, self.llm.endpoint.parallel):
            self.run.progress(done / len(texts), f"Reading dev, {done} of {len(texts)} sentences")
            self._ask(some)
            done += len(some)
        answers = self.ledger.current(texts)
        found = {texts[d]: each.events for d, each in answers.items() if each.failure != NO_ANSWER}
        with transaction.atomic():
            if self.ledger.still_on.update(measuring=False):
                version = self.project.schema_version
                sources.record_reading(self.project, SOURCE, found, schema_version=version)

    def _work_ahead(self) -> bool:
        """Read the next few sentences at the head of the queue. Returns whether there were any."""
        head = choosing.head_of_queue(self.project, AHEAD)
        unread, cached = _lacking(self.ledger, head)
        self._suggest(cached)
        if not unread:
            return False
        self.run.progress(1 - len(unread) / len(head), "Working ahead of the queue")
        some = unread[: self.llm.endpoint.parallel]
        try:
            self._ask([sentence.text for sentence in some])
        except (InputError, _TurnOver):  # an answer may have come before it
            self._suggest(some)
            raise
        self._suggest(some)
        return True

    @transaction.atomic
    def _suggest(self, sentences: Sequence[Sentence]) -> None:
        if not sentences or not self.ledger.still_on.select_for_update().first():
            return
        answers = self.ledger.current(each.digest for each in sentences)
        earlier = Suggestion.objects.filter(pk__in=[each.pk for each in sentences])
        reasons = dict(earlier.values_list("pk", "reason"))  # of the rank, which stays
        suggestions = [
            NewSuggestion(each, answer.events, reason=reasons.get(each.pk, ""))
            for each in sentences
            if (answer := answers.get(each.digest)) and not answer.failure
        ]
        version = self.project.schema_version
        store_suggestions(self.project, suggestions, SOURCE, schema_version=version)

    def _ask(self, texts: list[str]) -> None:
        self._check_turn(give_way=self.asked > 0)
        self.asked += len(list(self.llm.answers(texts)))

    def _sleep(self, seconds: float) -> None:
        time.sleep(seconds)
        self._check_turn(give_way=False)
        self._step_aside()

    def _step_aside(self) -> None:
        """Give up on a slow server once another kind of job has waited out the grace."""
        if not _waiting_jobs().exclude(kind=llm_job.name).exists():
            self.others_since = None
        elif self.others_since is None:
            self.others_since = time.monotonic()
        elif time.monotonic() - self.others_since >= GRACE_SECONDS:
            raise _TurnOver

    def _check_turn(self, *, give_way: bool) -> None:
        """The light queue's other jobs wait for one round of requests at most."""
        waiting = _waiting_jobs()
        if time.monotonic() - self.started < TURN_SECONDS / 10:  # projects share in longer turns
            waiting = waiting.exclude(kind=llm_job.name)
        overdue = time.monotonic() - self.started > TURN_SECONDS
        if _state(self.project) != self.began_with or (give_way and (overdue or waiting.exists())):
            raise _TurnOver
