"""How each label of a release came to be, read from the answers that were given."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from django.db.models import Q

from annotator.core.rows import among, chunks
from annotator.corpus.models import Origin, Stage
from annotator.labelling.accepted import DECIDED_BY, Accepted
from annotator.labelling.models import (
    Annotation,
    Assignment,
    Audit,
    CorrectedLabel,
    Label,
    PastLabel,
    Queue,
    Source,
    State,
    SuggestionSource,
    Verdict,
)
from annotator.quality.pilots.models import PilotAnswer
from extraction.events import Event, Json, Sentence, same_events

FILTERED, IMPORTED = "filtered", "imported"  # ways to be chosen, beside a sentence's `Origin`
# Looking up a member of an enumeration is slow, for a loop over every answer.
_ANNOTATE, _FILTER, _OPEN = Queue.ANNOTATE, Queue.FILTER, (Stage.ANNOTATE, Stage.ADJUDICATE)
_CORRECTED, _MODEL = Source.CORRECTED, SuggestionSource.MODEL


class Answer(NamedTuple):
    annotation: int
    user: int
    queue: str
    round: int
    assisted: bool
    suggestion_source: str
    model_version: int | None


class Provenance:
    """Counts by split, added to as each chunk of the release is written."""

    def __init__(self, accepted: Accepted) -> None:
        self.accepted = accepted
        self.sources = Counter[tuple[str, str]]()
        self.chosen = Counter[tuple[str, str]]()
        self.assisted = Counter[tuple[str, tuple[int, int]]]()  # annotators who saw one, of all
        self.suggestion_sources = Counter[str]()  # the sentences that each was shown for
        self.versions: set[int | None] = set()  # of the models whose suggestions were shown
        self.people: set[int] = set()
        self.audits = Counter[bool]()  # the random ones, by whether they changed the label
        # A membership's number is the same in every release, and says nothing to a reader.
        members = accepted.project.members.values_list("user", "pk")
        self.pseudonyms = {user: f"person-{pk}" for user, pk in members}
        self._has_pilot_answers = PilotAnswer.objects.filter(
            item__pilot__project=accepted.project
        ).exists()

    def add(self, split: str, sentences: Mapping[int, Sentence]) -> dict[int, list[Answer]]:
        """Count these labels, and return the answers behind each."""
        ids = among(sentences)
        given, kept = _submitted(sentences)
        columns = ("pk", "source", "sentence__origin", "sentence__stage", "sentence__round")
        labels = list(Label.objects.filter(pk__in=ids).values_list(*columns))
        changed = [pk for pk, source, *_ in labels if source == _CORRECTED]
        corrected = self._before_correction(changed) if changed else {}
        piloted = self._piloted(sentences) if self._has_pilot_answers else Counter()
        behind, shown = {}, set()
        for pk, source, origin, stage, round in labels:
            self.sources[split, source] += 1
            source, events = corrected.get(pk) or (source, sentences[pk].events)
            answers = given[pk] if source in DECIDED_BY else []
            if stage in _OPEN:  # a round that is still open gave no label, and stays blind
                answers = [answer for answer in answers if answer.round != round]
            behind[pk] = answers = self._deciding_round(answers, source, events)
            annotators = saw = 0
            for _, user, queue, _, assisted, suggested_by, version in answers:
                self.people.add(user)
                if queue == _ANNOTATE:
                    annotators, saw = annotators + 1, saw + assisted
                    if assisted:
                        shown.add((pk, suggested_by))
                    if suggested_by == _MODEL:
                        self.versions.add(version)
            if not annotators and pk not in piloted and source in (Source.IMPORTED, Source.AUDITED):
                self.chosen[split, IMPORTED] += 1
                continue
            is_filtered = pk in kept and origin == Origin.TEMPLATE
            self.chosen[split, FILTERED if is_filtered else origin] += 1
            # Only people who had seen no suggestion count in a pilot.
            self.assisted[split, (saw, annotators or min(piloted[pk], 2))] += 1
        self.suggestion_sources.update(name for _, name in sorted(shown))
        audits = Audit.objects.filter(sentence__in=ids, random=True).exclude(changed=None)
        self.audits.update(map(bool, audits.values_list("changed", flat=True)))
        return behind

    def answer_rows(
        self,
        split: str,
        sentences: Mapping[int, Sentence],
        behind: Mapping[int, list[Answer]],
        *,
        text: bool,
    ) -> Iterator[Json]:
        """The lines of answers.jsonl."""
        events = self._events([answer for answers in behind.values() for answer in answers])
        for pk, sentence in sentences.items():
            answers = [
                {
                    "person": self.pseudonyms.get(answer.user, "former member"),
                    "queue": answer.queue,
                    "saw_suggestion": answer.assisted,
                    "events": [
                        event.to_json(sentence.text if text else None)
                        for event in events[answer.annotation]
                    ],
                }
                for answer in behind.get(pk, ())
            ]
            if answers:
                names = {"id": sentence.id, "document": sentence.document}
                yield {**names, "split": split, "answers": answers}

    def _piloted(self, ids: Collection[int]) -> Counter[int]:
        """How many answers each sentence has that a pilot first labelled. It counts the people."""
        made = Q(item__sentence__label__source=Source.PILOT) | Q(
            item__sentence__past_labels__source=Source.PILOT
        )
        answers = PilotAnswer.objects.filter(made, item__sentence__in=among(ids), blind=True)
        rows = set(answers.values_list("item__sentence", "user", "item__settlement__user"))
        self.people.update(user for _, *users in rows for user in users if user)
        return Counter(pk for pk, *_ in rows)

    def _before_correction(self, ids: Collection[int]) -> dict[int, tuple[str, tuple[Event, ...]]]:
        """The source and events of the labels that admins corrected. It counts the admins too."""
        labels = Label.objects.filter(pk__in=among(ids), source=Source.CORRECTED).values("pk")
        standing = CorrectedLabel.objects.filter(
            sentence__in=labels, audit=None, undone=False, correction__undoes=None
        )
        self.people.update(standing.values_list("correction__user", flat=True))
        past = PastLabel.objects.filter(sentence__in=labels).exclude(source=Source.CORRECTED)
        return {
            row.sentence_id: (row.source, self.accepted.events(row.events, row.schema_version))
            for row in past.order_by("pk")
        }

    def _deciding_round(
        self, answers: list[Answer], source: str, label: Collection[Event]
    ) -> list[Answer]:
        """The latest round in which enough people gave this label. A later one was set aside."""
        if len(rounds := {answer.round for answer in answers}) < 2:
            return answers
        (queue, needed), events = DECIDED_BY[source], self._events(answers)
        equal = Counter(
            answer.round
            for answer in answers
            if answer.queue == queue and same_events(events[answer.annotation], label)
        )
        deciding = max((round for round in rounds if equal[round] >= needed), default=max(rounds))
        return [answer for answer in answers if answer.round == deciding]

    def _events(self, answers: Collection[Answer]) -> dict[int, tuple[Event, ...]]:
        rows = Annotation.objects.values_list("pk", "events", "schema_version")
        return {
            pk: self.accepted.events(stored, version)
            for ids in chunks(answer.annotation for answer in answers)
            for pk, stored, version in rows.filter(pk__in=among(ids))
        }


def _submitted(sentence_ids: Collection[int]) -> tuple[dict[int, list[Answer]], set[int]]:
    """Each sentence's answers, oldest first, and the sentences that the filter kept."""
    submitted = Assignment.objects.filter(sentence__in=among(sentence_ids), state=State.SUBMITTED)
    given, filtered = defaultdict(list), []
    columns = ("answer", "user", "queue", "round", "assisted", "suggestion_source", "model_version")
    for row in submitted.order_by("answer_id").values_list("sentence", *columns):
        if (answer := tuple.__new__(Answer, row[1:])).queue == _FILTER:
            filtered.append(answer.annotation)
        else:
            given[row[0]].append(answer)
    keeps = Annotation.objects.filter(pk__in=among(filtered), verdict=Verdict.KEEP)
    return given, set(keeps.values_list("assignment__sentence", flat=True))
