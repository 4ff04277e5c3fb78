"""Every use of a word in the accepted labels, and the triggers that are labelled inconsistently."""

from dataclasses import dataclass
from itertools import islice
from typing import TypedDict, cast

from django.db.models import Count, Q, QuerySet

from annotator.browsing.sentences import SentenceRowJson, rows_json
from annotator.core.paging import on_page, page_count
from annotator.labelling.blindness import open_up, sealed_again
from annotator.labelling.corrections import standing_labels
from annotator.projects.models import Member, Project
from annotator.quality import word_index
from annotator.quality.models import WordScore, WordUse
from extraction.errors import InputError
from extraction.events import EventJson, SpanJson, events_to_json
from extraction.quality.concordance import (
    MOST_WORDS,
    Phrase,
    distinct_triggers,
    phrase_of,
    span_at,
    tokens_of,
)
from extraction.quality.inconsistency import FindingJson, ReadingJson

PAGE = 50
LISTED = 100


@dataclass(frozen=True)
class WordSearch:
    q: str
    marked: str = ""  # trigger, filler or not
    type: str = ""
    role: str = ""
    role_before: str = ""
    role_after: str = ""

    @property
    def phrase(self) -> Phrase:
        if (phrase := phrase_of(self.q)) is None:
            raise InputError("Search for a word. Punctuation is not indexed.")
        if len(phrase.spellings) > MOST_WORDS:
            raise InputError(f"A search holds at most {MOST_WORDS} words.")
        return phrase

    @property
    def narrowed(self) -> Q:
        names = ("type", "role", "role_before", "role_after")
        marked = {"trigger": Q(role="") & ~Q(type=""), "filler": ~Q(role=""), "not": Q(type="")}
        given = {name: getattr(self, name) for name in names if getattr(self, name)}
        return Q(marked.get(self.marked, Q()), **given)


class WordUseJson(SentenceRowJson):
    span: SpanJson  # the word or phrase
    position: int
    type: str  # empty: not marked
    role: str  # empty: as the trigger
    split: str
    events: list[EventJson]
    revision: str  # of the label


class ConcordanceJson(TypedDict):
    readings: list[ReadingJson]  # of all the word's uses, however the search is narrowed
    total: int
    pages: int
    uses: list[WordUseJson]
    unread: int  # labels that the index has yet to read, and that are left out until it has


class InconsistentWordJson(FindingJson):
    trigger: str


class InconsistentWordsJson(TypedDict):
    words: list[InconsistentWordJson]
    unread: int
    unscored: int  # triggers whose counts are about to be brought up to date


def current_uses(project: Project, search: WordSearch) -> tuple[QuerySet[WordUse], int]:
    """All the word's uses, and how many labels are left out because the index is behind."""
    unread = word_index.read_a_few(project)
    uses = word_index.uses_matching(project, search.phrase)
    if unread:
        uses = uses.exclude(sentence__in=word_index.unread(project).values("pk"))
    return uses, unread


def concordance(member: Member, search: WordSearch, page: int) -> ConcordanceJson:
    """Like labels stand together, and among them like contexts."""
    phrase, (uses, unread) = search.phrase, current_uses(member.project, search)
    counts = uses.values_list("type", "role").annotate(n=Count("*")).order_by("-n", "type", "role")
    readings = [ReadingJson(type=type, role=role, count=n) for type, role, n in counts]
    narrowed = uses.filter(search.narrowed)
    total = narrowed.count() if search.narrowed else sum(each["count"] for each in readings)
    ordered = narrowed.order_by("type", "role", "after", "sentence", "position")
    found = list(ordered.values_list("sentence", "position", "type", "role")[on_page(page, PAGE)])
    labels = {s.sentence: s for s in standing_labels(member.project, (row[0] for row in found))}
    opened, rows = open_up(member, labels), rows_json(labels)
    shown: list[WordUseJson] = []
    for pk, position, type, role in (row for row in found if row[0] in opened):
        label, first = labels[pk], position - phrase.anchor
        span = span_at(tokens_of(label.text), first, first + len(phrase.spellings) - 1)
        shown.append(
            {
                **rows[pk],
                "span": span.to_json(label.text),
                "position": position,
                "type": type,
                "role": role,
                "split": label.split,
                "events": events_to_json(label.events, label.text),
                "revision": label.revision,
            }
        )
    pages = page_count(total, PAGE)
    return {"readings": readings, "total": total, "pages": pages, "uses": shown, "unread": unread}


def inconsistent_words(member: Member, kind: str = "") -> InconsistentWordsJson:
    project = member.project
    unread = word_index.read_a_few(project)
    unscored = word_index.score_a_few(project)
    # A count that is out of date may still include a label that has been sealed since.
    if (unread or unscored) and sealed_again(member).filter(label__isnull=False).exists():
        scores = WordScore.objects.none() if unread else word_index.scored(project)
    else:
        scores = WordScore.objects.filter(project=project)
    words: dict[str, InconsistentWordJson] = {}
    for trigger, findings in scores.filter(score__gt=0).values_list("trigger", "findings"):
        if finding := next((each for each in findings if kind in ("", each["kind"])), None):
            words[trigger] = cast(InconsistentWordJson, {"trigger": trigger, **finding})
    ranked = distinct_triggers(sorted(words, key=lambda each: (-words[each]["score"], each)))
    listed = [words[trigger] for trigger in islice(ranked, LISTED)]
    return {"words": listed, "unread": unread, "unscored": unscored}
