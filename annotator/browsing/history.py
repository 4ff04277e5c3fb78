"""Everything that has happened to one sentence."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from operator import itemgetter
from typing import Any, Literal, NotRequired, TypedDict, cast

from annotator.browsing.sentences import SentenceRowJson, rows_json
from annotator.core.revisions import revision_of
from annotator.corpus.models import Sentence, Stage
from annotator.labelling.accepted import DECIDED_BY
from annotator.labelling.blindness import has_seen_suggestions, open_up
from annotator.labelling.context import context_of
from annotator.labelling.guidance.models import Precedent, Reply
from annotator.labelling.models import (
    Annotation,
    Label,
    PastLabel,
    Queue,
    Reopening,
    Source,
    State,
    Suggestion,
    SuggestionSource,
)
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from annotator.quality.models import PracticeSentence
from annotator.quality.pilots.models import PilotAnswer
from extraction.events import EventJson, events_from_json, events_to_json, same_events


class HistoryEntryJson(TypedDict):
    kind: Literal[
        "filter", "annotate", "adjudicate", "audit", "pilot", "label", "flag", "reply", "reopening"
    ]
    at: datetime | None  # null, like `person`, while a third person has yet to decide
    person: str | None
    note: str
    tags: list[str]
    events: NotRequired[list[EventJson]]
    suggestion: NotRequired[list[EventJson]]  # what was on show
    seconds: NotRequired[float]
    reason: NotRequired[str]  # why the sentence was offered
    flag: NotRequired[int]  # while it is open
    guidelines_version: NotRequired[int]  # that its author had; 0: from before versions were kept
    precedents: NotRequired[list[int]]  # the sentences that the editor offered


class HistoryJson(SentenceRowJson):
    heading: str
    before: list[str]
    after: list[str]
    split: str
    round: int
    original: int | None  # where a repeated text is labelled
    sealed: bool  # something is hidden until you reveal it
    label: list[EventJson] | None
    suggestion: list[EventJson] | None
    audit_reason: str
    practice_note: str | None  # null: it is no practice sentence
    practice_revision: str
    precedent_note: str | None  # null: it is no precedent
    precedent_revision: str
    skipped_by: list[str]
    entries: list[HistoryEntryJson]


def history(member: Member, sentence: Sentence) -> HistoryJson:
    reader = _Entries(member, sentence)
    label = Label.objects.filter(sentence=sentence).first()
    entries = reader.entries(label)
    own = [e for e in entries if e["person"] == member.user.username and e["kind"] != "label"]
    verdicts = [e for e in entries if e["kind"] == "filter" and not e["note"]]
    others = any(entry not in own and entry not in verdicts for entry in entries)
    precedent = Precedent.objects.filter(sentence=sentence).first()
    sealed = bool(others or precedent) and not open_up(member, [sentence.pk])
    if sealed:  # even an earlier answer of one's own would tell whether it was overruled
        entries = [e for e in entries if e in verdicts or (e in own and "events" not in e)]
    label = None if sealed else label
    suggestion = None
    if has_seen_suggestions(member, sentence.film_id):
        suggestion = Suggestion.objects.filter(sentence=sentence).first()
    practice = PracticeSentence.objects.filter(sentence=sentence).first()
    note = practice.note if practice and not sealed else None
    ruling = precedent.note if precedent and not sealed else None
    skips = sentence.assignments.filter(state=State.SKIPPED, round=sentence.round)
    context = context_of(sentence)
    return {
        **rows_json([sentence.pk])[sentence.pk],
        "heading": context.heading,
        "before": context.before,
        "after": context.after,
        "split": sentence.split,
        "round": sentence.round,
        "original": _original(member, sentence),
        "sealed": sealed,
        "label": reader.events(label.events, label.schema_version) if label else None,
        "suggestion": reader.events(suggestion.events, suggestion.schema_version)
        if suggestion
        else None,
        "audit_reason": "".join(
            sentence.audits.filter(changed=None).values_list("reason", flat=True)
        ),
        "practice_note": note,
        "practice_revision": revision_of({"note": note}),
        "precedent_note": ruling,
        "precedent_revision": revision_of({"note": ruling}),
        "skipped_by": sorted(set(skips.values_list("user__username", flat=True))),
        "entries": entries,
    }


def _original(member: Member, sentence: Sentence) -> int | None:
    if sentence.stage != Stage.DUPLICATE:
        return None
    twins = Sentence.objects.live_by_id(member.project_id).filter(digest=sentence.digest)
    return twins.exclude(stage=Stage.DUPLICATE).values_list("pk", flat=True).last()


class _Entries:
    def __init__(self, member: Member, sentence: Sentence) -> None:
        self.sentence, self.translator = sentence, Translator(member.project)

    def events(self, stored: list[EventJson], version: int) -> list[EventJson]:
        return events_to_json(self.translator.events(stored, version), self.sentence.text)

    def entries(self, label: Label | None) -> list[HistoryEntryJson]:
        """In the order in which they were stored. Flags and pilots are placed by their times."""
        sentence, unnamed = self.sentence, []
        steps = [
            ((r.round, 0), self._reopening(r)) for r in sentence.reopenings.select_related("user")
        ]
        annotations = Annotation.objects.filter(assignment__sentence=sentence).select_related(
            "assignment__user"
        )
        for annotation in annotations.prefetch_related("assignment__shown_precedents"):
            assignment, entry = annotation.assignment, self._answer(annotation)
            disputed = sentence.stage == Stage.ADJUDICATE and assignment.round == sentence.round
            if not disputed or assignment.queue != Queue.ANNOTATE:
                steps.append(((assignment.round, annotation.pk), entry))
            elif annotation.pk == assignment.answer_id:
                # The reader may be the third person, who must not know whose answer is whose.
                unnamed.append(_entry("annotate", None, None, events=entry["events"]))
        rounds = [entry for _, entry in sorted(steps, key=itemgetter(0))]
        place = 0
        for source, entry in self._labels(label):
            place = _after_its_answers(rounds, place, source, entry)
            rounds.insert(place, entry)
            place += 1
        # Pilot answers would tell a third person whose answer is whose.
        piloted = self._pilot_answers() if sentence.stage != Stage.ADJUDICATE else ()
        dated = heapq.merge(rounds, piloted, self._flags(), self._replies(), key=itemgetter("at"))
        return [*dated, *sorted(unnamed, key=str)]

    def _answer(self, annotation: Annotation) -> HistoryEntryJson:
        assignment = annotation.assignment
        counts = annotation.pk == assignment.answer_id
        hinted = assignment.suggestion_source == SuggestionSource.TEMPLATE
        tags = {
            annotation.get_verdict_display().lower(): annotation.verdict,
            "came too late": annotation.late,
            "corrected since": not counts and not annotation.late,
            "overruled": counts and assignment.overruled,
            "took the hints" if hinted else "took the suggestion": annotation.as_suggested,
        }
        entry = _entry(assignment.queue, annotation.at, assignment.user.username, annotation.note)
        entry["tags"] = [tag for tag, holds in tags.items() if holds]
        entry["seconds"], entry["reason"] = annotation.seconds, assignment.reason
        entry["guidelines_version"] = annotation.guidelines_version
        entry["precedents"] = sorted(row.precedent for row in assignment.shown_precedents.all())
        if assignment.queue != Queue.FILTER:
            entry["events"] = self.events(annotation.events, annotation.schema_version)
        if assignment.suggestion is not None and not annotation.as_suggested:
            entry["suggestion"] = self.events(assignment.suggestion, assignment.schema_version)
        return entry

    def _labels(self, label: Label | None) -> Iterator[tuple[str, HistoryEntryJson]]:
        past: list[Label | PastLabel] = list(self.sentence.past_labels.order_by("pk"))
        corrected = self.sentence.corrections.select_related("correction__user")
        replaced_by = {row.replaced_id: row.correction for row in corrected if row.replaced_id}
        made_by = None
        for each in [*past, label] if label else past:
            tags = [each.source, *([] if each is label else ["replaced since"])]
            events = self.events(each.events, each.schema_version)
            entry = _entry("label", each.at, None, tags=tags, events=events)
            if made_by:
                entry["at"] = made_by.at
                entry["person"] = made_by.user.username if made_by.user else None
                entry["note"] = ". ".join(filter(None, (made_by.summary, made_by.reason)))
            yield Source.CORRECTED if made_by else each.source, entry
            made_by = replaced_by.get(each.pk)

    def _pilot_answers(self) -> Iterator[HistoryEntryJson]:
        answers = PilotAnswer.objects.filter(item__sentence=self.sentence)
        for each in answers.select_related("user", "item__pilot").order_by("pk"):
            tags = [each.item.pilot.name, *([] if each.blind else ["not blind"])]
            events = self.events(each.events, each.schema_version)
            yield _entry(
                "pilot", each.at, each.user.username, tags=tags, events=events, seconds=each.seconds
            )

    def _flags(self) -> Iterator[HistoryEntryJson]:
        for flag in self.sentence.flags.select_related("user").order_by("pk"):
            state = {"tags": ["resolved"]} if flag.resolved_at else {"flag": flag.pk}
            yield _entry("flag", flag.at, flag.user.username, flag.comment, **state)

    def _replies(self) -> Iterator[HistoryEntryJson]:
        replies = Reply.objects.filter(flag__sentence=self.sentence).select_related("user")
        for reply in replies.order_by("pk"):
            yield _entry("reply", reply.at, reply.user.username, reply.text)

    def _reopening(self, reopening: Reopening) -> HistoryEntryJson:
        name = reopening.user.username if reopening.user else None
        tags = [f"round {reopening.round}"]
        return _entry("reopening", reopening.at, name, reopening.reason, tags=tags)


def _after_its_answers(
    entries: list[HistoryEntryJson], start: int, source: str, label: HistoryEntryJson
) -> int:
    """The place, from `start` on, that follows the answers which gave this label."""
    if source not in DECIDED_BY:
        return start
    (queue, needed), people = DECIDED_BY[source], set[str | None]()
    events = events_from_json(label["events"])
    for place, entry in enumerate(entries[start:], start + 1):
        if entry["kind"] == "reopening":
            people.clear()
        elif entry["kind"] == queue and same_events(events_from_json(entry["events"]), events):
            people.add(entry["person"])
            if len(people) == needed:
                return place
    return len(entries)


def _entry(
    kind: str, at: datetime | None, person: str | None, note: str = "", **more: Any
) -> HistoryEntryJson:
    entry = {"kind": kind, "at": at, "person": person, "note": note, "tags": [], **more}
    return cast(HistoryEntryJson, entry)
