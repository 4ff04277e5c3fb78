"""An LLM as a predictor: it asks within a cap on tokens, and retries as the server allows."""

import json
import random
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from threading import Thread

from extraction.events import Json, Sentence
from extraction.llm.answers import NO_ANSWER, REFUSED, TRUNCATED, Answer, read_answer
from extraction.llm.client import Client, Failure, Reply, Trouble
from extraction.llm.endpoint import Endpoint
from extraction.llm.errors import CapReachedError, LlmError, UnavailableError
from extraction.llm.examples import ExampleIndex
from extraction.llm.ledger import Ledger
from extraction.llm.prompt import example_turns, instructions, response_format
from extraction.prediction.predictor import Prediction, Predictor
from extraction.schema import Schema
from extraction.text import check_text

EXAMPLES = 8
TEMPLATE_TOKENS = 256  # for what a server's chat template may add to a prompt
MOST_FAULTS = 2  # tries for a sentence on which the server stalls or breaks
MOST_WAITS = 4  # of 1, 2, 4 and 8 seconds, unless the server names others
LONGEST_SLEEP = 10  # seconds; for a longer wait, the caller is told when to come back
OUTAGE_SECONDS = 300
POLL_SECONDS = 1  # between two calls of `while_waiting`
MOST_USELESS = 8  # answers in a row, after which more would only waste tokens


@dataclass
class _Question:
    text: str
    request: Json
    digest: str
    most_tokens: int
    answer: Answer | None
    faults: int = 0
    waits: int = 0


class Llm(Predictor):
    """`labelled` holds the examples to choose from. They are sent, so give training labels only.

    `while_waiting` is called every second while the server works, and may raise to stop waiting.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        schema: Schema,
        ledger: Ledger,
        *,
        guidelines: str = "",
        labelled: Iterable[Sentence] = (),
        sleep: Callable[[float], None] = time.sleep,
        while_waiting: Callable[[], None] = lambda: None,
    ) -> None:
        self.endpoint, self._schema, self.ledger, self.sleep = endpoint, schema, ledger, sleep
        self.client, self.examples = Client(endpoint), ExampleIndex(labelled)
        self.instructions = instructions(schema, guidelines)
        self.useless, self.while_waiting = 0, while_waiting

    @property
    def schema(self) -> Schema:
        return self._schema

    def predict(self, texts: Iterable[str], *, near_misses: bool = False) -> Iterator[Prediction]:
        """An answer that failed has no events, and the greatest uncertainty."""
        for answer in self.answers(texts):
            yield Prediction(answer.events, trigger_uncertainty=float(bool(answer.failure)))

    def answers(self, texts: Iterable[str]) -> Iterator[Answer]:
        """One for each text, in order. If it raises `LlmError`, the ledger has all that came."""
        remaining = iter(texts)
        while batch := list(islice(remaining, self.endpoint.parallel)):
            questions = {text: self._question(text) for text in batch}
            while waiting := [each for each in questions.values() if each.answer is None]:
                self._ask(waiting)
            yield from filter(None, (questions[text].answer for text in batch))

    def _question(self, text: str) -> _Question:
        check_text(text)
        messages = [
            {"role": "system", "content": self.instructions},
            *example_turns(self.examples.nearest(text, EXAMPLES), self.schema),
            {"role": "user", "content": text},
        ]
        request = {
            "model": self.endpoint.model,
            "messages": messages,
            "response_format": response_format(self.schema),
            **self.endpoint.request_options,
        }
        sent = json.dumps(request, ensure_ascii=False).encode()
        digest = sha256(self.endpoint.address.encode() + sent).hexdigest()
        # No tokenizer makes more tokens than there are bytes, so this bound holds for any model.
        most = len(sent) + TEMPLATE_TOKENS + self.endpoint.answer_tokens
        return _Question(text, request, digest, most, self.ledger.recall(text, digest))

    def _ask(self, questions: list[_Question]) -> None:
        """Send each question that fits under the cap, once. Then wait, if one is to be retried."""
        granted = [each for each in questions if self.ledger.reserve(each.most_tokens)]
        if not granted:
            raise CapReachedError(
                "The cap on tokens is reached: the next request may take up to "
                f"{questions[0].most_tokens:,}, and fewer are left."
            )
        sent = {self._send(each.request): each for each in granted}
        try:
            while wait(sent, POLL_SECONDS).not_done:
                self.while_waiting()
        finally:
            seconds = self._take_finished(sent)
        if seconds:
            self.sleep(seconds)

    def _send(self, request: Json) -> Future[Reply | Failure]:
        """A pool's threads would keep the process alive until a stalling server had answered."""
        future = Future[Reply | Failure]()

        def send() -> None:
            try:
                future.set_result(self.client.send(request))
            except Exception as error:
                future.set_exception(error)

        Thread(target=send, daemon=True).start()
        return future

    def _take_finished(self, sent: dict[Future[Reply | Failure], _Question]) -> float:
        """A request that is still under way keeps its reservation, since it may be charged."""
        waits, errors = [], []
        for future in filter(Future.done, sent):
            try:
                waits.append(self._take(sent[future], future.result()))
            except LlmError as error:  # the other answers are paid for, so they are kept first
                errors.append(error)
        if errors:
            raise max(errors, key=lambda error: getattr(error, "seconds", float("inf")))
        return max(waits, default=0)

    def _take(self, question: _Question, outcome: Reply | Failure) -> float:
        """Record an outcome. Returns the seconds to wait before the next request."""
        if outcome.tokens is not None:
            self.ledger.settle(question.most_tokens, outcome.tokens)
        if isinstance(outcome, Reply):
            answer = _answer(outcome, question.text, self.schema)
            self._keep(question, answer, f"The last was {answer.failure}.")
            if (outcome.tokens or 0) > question.most_tokens:
                raise LlmError(
                    f"The LLM counted {outcome.tokens:,} tokens for a request that allowed "
                    f"{question.most_tokens:,}, so the cap cannot be kept with this server."
                )
        elif outcome.trouble == Trouble.FATAL:
            raise LlmError(f"The LLM cannot be used. {outcome.cause}")
        elif outcome.trouble == Trouble.BUSY:
            return _wait(question, outcome)
        else:
            question.faults += 1
            if outcome.trouble == Trouble.FAULT and question.faults < MOST_FAULTS:
                return 1
            self._keep(question, Answer(failure=NO_ANSWER), outcome.cause)
        return 0

    def _keep(self, question: _Question, answer: Answer, cause: str) -> None:
        question.answer = answer
        self.ledger.keep(question.text, question.digest, answer)
        self.useless = self.useless + 1 if answer.failure else 0
        if self.useless >= MOST_USELESS:
            raise LlmError(f"The LLM gave no usable answer {MOST_USELESS} times in a row. {cause}")


def _answer(reply: Reply, text: str, schema: Schema) -> Answer:
    if reply.refused or reply.finish_reason == "content_filter":
        return Answer(failure=REFUSED)
    if reply.finish_reason == "length":
        return Answer(failure=TRUNCATED)
    return read_answer(reply.content, text, schema)


def _wait(question: _Question, busy: Failure) -> float:
    asked = busy.retry_after or 0
    message = f"The LLM is not available now. {busy.cause}"
    if asked > LONGEST_SLEEP:
        raise UnavailableError(message, asked)
    if question.waits >= MOST_WAITS:
        raise UnavailableError(message, OUTAGE_SECONDS)
    question.waits += 1
    # The random part keeps several workers from coming back at once.
    return (asked or 2.0 ** (question.waits - 1)) * random.uniform(1, 1.2)
