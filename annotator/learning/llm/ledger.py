"""A project's tokens and answers, in the database, so that they outlast any job."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from django.db import transaction
from django.db.models import F, QuerySet

from annotator.core.rows import among, chunks
from annotator.corpus.initial_stage import text_digest
from annotator.learning.models import LlmAnswer, LlmUse
from annotator.projects.versions import Translator
from extraction.events import events_to_stored
from extraction.llm.answers import Answer
from extraction.llm.ledger import Ledger
from extraction.llm.prompt import instructions


class StoredLedger(Ledger):
    def __init__(self, use: LlmUse) -> None:
        self.project = project = use.project
        self.names = Translator(project)
        told = f"{use.destination}\n{instructions(project.schema, project.guidelines)}"
        self.setup = sha256(told.encode()).hexdigest()
        self.row = LlmUse.objects.filter(pk=use.pk)
        self.still_on = self.row.filter(destination=use.destination)
        self.answers = LlmAnswer.objects.filter(project=project)

    def current(self, digests: Iterable[int]) -> dict[int, Answer]:
        """The answers that this LLM gave under today's schema and guidelines, by text digest."""
        own = self.answers.filter(setup=self.setup)
        rows = (row for some in chunks(digests) for row in own.filter(digest__in=among(some)))
        return {row.digest: self._answer(row) for row in rows}

    def recall(self, text: str, request: str) -> Answer | None:
        if row := self._for(text).filter(request=request).first():
            self._for(text).update(setup=self.setup)
        return self._answer(row) if row else None

    @transaction.atomic
    def keep(self, text: str, request: str, answer: Answer) -> None:
        use = self.row.select_for_update().get()
        self._for(text).delete()
        self.answers.create(
            project=self.project,
            digest=text_digest(text),
            request=request,
            setup=self.setup,
            events=events_to_stored(answer.events),
            schema_version=self.project.schema_version,
            whole=not answer.dropped,
            failure=answer.failure,
        )
        lost = {f"answer {answer.failure}": 1} if answer.failure else answer.dropped
        self.row.update(
            answered=F("answered") + 1,
            dropped=dict(Counter(use.dropped) + Counter(lost)),
            useless=F("useless") + 1 if answer.failure else 0,
        )

    def reserve(self, tokens: int) -> bool:
        """One statement, so that it holds whatever the admin or another worker does meanwhile."""
        fits = self.still_on.filter(tokens_spent__lte=F("token_cap") - tokens)
        return bool(fits.update(tokens_spent=F("tokens_spent") + tokens))

    def settle(self, reserved: int, used: int) -> None:
        self.row.update(tokens_spent=F("tokens_spent") + (used - reserved))

    def _for(self, text: str) -> QuerySet[LlmAnswer]:
        return self.answers.filter(digest=text_digest(text))

    def _answer(self, row: LlmAnswer) -> Answer:
        return Answer(self.names.events(row.events, row.schema_version), failure=row.failure)
