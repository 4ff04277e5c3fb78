"""Find sentences by text, film, stage, type, role and person."""

import re
import unicodedata
from dataclasses import dataclass
from typing import TypedDict

from django.db.models import Q, QuerySet

from annotator.browsing.showing import RowJson, is_sealed, open_up, rows_json, shown, stored_labels
from annotator.corpus.models import Sentence, Shelf
from annotator.labelling.models import Label, Mention
from annotator.projects.models import Member
from annotator.projects.versions import Translator
from annotator.quality.people import answers_in
from annotator.web.api import EventJson
from extraction.languages import CHINESE

PAGE = 50
_TERM = re.compile(r'["“”]([^"“”]+)["“”]|(\S+)')
_WIDER = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
_WIDTHS = (
    _WIDER,
    {wide: narrow for narrow, wide in _WIDER.items()},
    {narrow: wide for narrow, wide in _WIDER.items() if chr(narrow) in ",:;!?()"},
)


@dataclass(frozen=True)
class Search:
    q: str = ""
    film: int | None = None
    stage: str = ""
    type: str = ""
    role: str = ""
    person: int | None = None
    no_event: bool = False


class FoundJson(RowJson):
    events: list[EventJson] | None  # its accepted label; null if it has none, or is sealed
    sealed: bool


class ResultsJson(TypedDict):
    total: int
    pages: int
    sentences: list[FoundJson]


def containing(field: str, words: str, language: str = "") -> Q:
    """SQLite ignores the case of ASCII letters alone, so the other spellings are listed."""
    if words.isascii() and "'" not in words and language != CHINESE:
        return Q(**{f"{field}__icontains": words})
    cases = {words, words.lower(), words.upper(), words.title()}
    if language == CHINESE:  # where digits, letters and marks come in two widths
        cases |= {case.translate(table) for case in cases for table in _WIDTHS}
    quoted = {case.replace(a, b) for case in cases for a, b in ("'’", "’'")}
    forms = {unicodedata.normalize(form, each) for each in quoted for form in ("NFC", "NFD")}
    return Q(*((f"{field}__icontains", form) for form in sorted(forms)), _connector=Q.OR)


def matching(member: Member, search: Search) -> QuerySet[Sentence]:
    """A filter on labels or answers never finds a sealed sentence."""
    project = member.project
    mentions = Mention.objects.filter(project=project)
    answered = []
    if search.type or search.role:
        named = mentions.filter(Q(type=search.type) if search.type else Q(), role=search.role)
        answered.append(Q(pk__in=named.values("sentence")))
    if search.no_event:
        answered.append(Q(pk__in=Label.objects.filter(project=project, events=[]).values("pk")))
    if search.person:
        theirs = answers_in(project).filter(user=search.person)
        answered.append(Q(pk__in=theirs.values("sentence")))
    conditions = [*answered, Q(~is_sealed(member))] if answered else []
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
    return Sentence.objects.by_id(project.pk).filter(*conditions, stage, shelf=Shelf.LIVE)


def results(member: Member, search: Search, page: int) -> ResultsJson:
    found = matching(member, search)
    start = (page - 1) * PAGE
    ids = list(found.order_by("pk").values_list("pk", flat=True)[start : start + PAGE])
    total = len(ids) if page == 1 and len(ids) < PAGE else found.count()
    labels = stored_labels(ids, Translator(member.project))
    opened = open_up(member, labels)
    rows = rows_json(ids)
    return {
        "total": total,
        "pages": -(-total // PAGE),
        "sentences": [
            {
                **rows[pk],
                "events": shown(labels[pk], rows[pk]["text"]) if pk in opened else None,
                "sealed": pk in labels and pk not in opened,
            }
            for pk in ids
        ],
    }
