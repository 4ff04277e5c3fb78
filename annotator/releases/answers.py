"""Each person's answers behind a release's labels, by pseudonym."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from django.db.models import F

from annotator.labelling.accepted import Accepted
from annotator.labelling.models import Assignment, Label, Queue, Source, State
from extraction.events import Json, Sentence


class Answers:
    def __init__(self, accepted: Accepted, *, text: bool) -> None:
        self.accepted, self.text = accepted, text
        # A membership's number is the same in every release, and says nothing to a reader.
        members = accepted.project.members.values_list("user", "pk")
        self.pseudonyms = {user: f"person-{pk}" for user, pk in members}

    def rows(self, split: str, sentences: Mapping[int, Sentence]) -> Iterator[Json]:
        """Only the round that gave the label: a later one that is still open stays blind."""
        made_here = Label.objects.filter(pk__in=sentences).exclude(source=Source.IMPORTED)
        given = (
            Assignment.objects.filter(sentence__in=made_here.values("pk"), state=State.SUBMITTED)
            .filter(answer__at__lte=F("sentence__label__at"))
            .exclude(queue=Queue.FILTER)
            .select_related("answer")
            .order_by("sentence_id", "round", "answer__at")
        )
        for pk, group in groupby(list(given), lambda assignment: assignment.sentence_id):
            sentence, own = sentences[pk], list(group)
            answers = [self._answer(a, sentence) for a in own if a.round == own[-1].round]
            yield {
                "id": sentence.id,
                "document": sentence.document,
                "split": split,
                "answers": answers,
            }

    def _answer(self, assignment: Assignment, sentence: Sentence) -> Json:
        assert assignment.answer is not None
        events = self.accepted.events(assignment.answer.events, assignment.answer.schema_version)
        return {
            "person": self.pseudonyms.get(assignment.user_id, "former member"),
            "queue": assignment.queue,
            "saw_suggestion": assignment.assisted,
            "events": [event.to_json(sentence.text if self.text else None) for event in events],
        }
