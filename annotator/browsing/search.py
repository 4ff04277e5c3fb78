"""Find sentences by text, film, stage, type, role and person."""

import re
from dataclasses import dataclass
from typing import TypedDict

from django.db.models import Q, QuerySet

from annotator.browsing.sentences import (
    SentenceRowJson,
    is_sealed,
    rows_json,
)
from annotator.core.paging import on_page, page_count
from annotator.core.searching import containing
from annotator.corpus.models import Sentence
from annotator.labelling.accepted import stored_labels
from annotator.labelling.answers import answers_in
from annotator.labelling.blindness import open_up
from annotator.labelling.models import Label, LabelIndex
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from extraction.events import EventJson, events_to_json

PAGE = 50
_TERM = re.compile(r'["“”]([^"“”]+)["“”]|(\S+)')


@dataclass(frozen=True)
class Search:
    q: str = ""
    film: int | None = None
    stage: str = ""
    type: str = ""
    role: str = ""
    person: int | None = None
    no_event: bool = False
    labelled: bool = False


class FoundJson(SentenceRowJson):
    events: list[EventJson] | None  # its accepted label; null if it has none, or is sealed
    sealed: bool


class ResultsJson(TypedDict):
    total: int
    pages: int
    sentences: list[FoundJson]


def matching(member: Member, search: Search) -> QuerySet[Sentence]:
    """A filter on labels or answers never finds a sealed sentence."""
    project = member.project
    index_rows = LabelIndex.objects.filter(project=project)
    answered = []
    if search.type or search.role:
        named = index_rows.filter(Q(type=search.type) if search.type else Q(), role=search.role)
        answered.append(Q(pk__in=named.values("sentence")))
    if search.no_event:
        answered.append(Q(pk__in=Label.objects.filter(project=project, events=[]).values("pk")))
    if search.person:
        theirs = answers_in(project).filter(user=search.person)
        answered.append(Q(pk__in=theirs.values("sentence")))
    conditions = [*answered, Q(~is_sealed(member))] if answered else []
    if search.labelled:
        conditions.append(Q(pk__in=Label.objects.filter(project=project).values("pk")))
    if search.film:
        conditions.append(Q(film=search.film))
    if search.q:
        terms = [
            containing("text", phrase or word, project.language)
            for phrase, word in _TERM.findall(search.q)
        ]
        conditions.append(Q(*terms) | Q(key=search.q))
    stage = Q(stage=search.stage) if search.stage else Q()
    if not conditions:  # the queue's index alone answers this
        return Sentence.objects.live(project).filter(stage)
    return Sentence.objects.live_by_id(project.pk).filter(*conditions, stage)


def results(member: Member, search: Search, page: int) -> ResultsJson:
    found = matching(member, search)
    ids = list(found.order_by("pk").values_list("pk", flat=True)[on_page(page, PAGE)])
    total = len(ids) if page == 1 and len(ids) < PAGE else found.count()
    labels = stored_labels(ids, Translator(member.project))
    opened = open_up(member, labels)
    rows = rows_json(ids)
    return {
        "total": total,
        "pages": page_count(total, PAGE),
        "sentences": [
            {
                **rows[pk],
                "events": events_to_json(labels[pk], rows[pk]["text"]) if pk in opened else None,
                "sealed": pk in labels and pk not in opened,
            }
            for pk in ids
        ],
    }
