"""What waits for an admin: flagged sentences, and those that too few people are left to finish."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import TypedDict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.browsing.search import PAGE
from annotator.browsing.sentences import SentenceRowJson, rows_json
from annotator.core.paging import on_page, page_count
from annotator.corpus.models import has_live_sentence
from annotator.labelling.blindness import open_up
from annotator.labelling.guidance.threads import ReplyJson, replies_json
from annotator.labelling.models import Exclusion, Flag
from annotator.labelling.stuck import stuck_sentences
from annotator.projects.log import record
from annotator.projects.models import Member, Project


class FlagJson(TypedDict):
    id: int
    sentence: SentenceRowJson
    person: str
    at: datetime
    comment: str | None  # null: sealed
    replies: list[ReplyJson]


class StuckJson(SentenceRowJson):
    skipped_by: list[str]


class FlagsJson(TypedDict):
    total: int
    pages: int
    flags: list[FlagJson]


class StuckListJson(TypedDict):
    total: int
    pages: int
    sentences: list[StuckJson]


def open_flags(project: Project) -> QuerySet[Flag]:
    unresolved = Flag.objects.filter(project=project, resolved_at=None)
    return unresolved.filter(has_live_sentence(project))


def flags_json(member: Member, page: int) -> FlagsJson:
    waiting = open_flags(member.project)
    threads = waiting.select_related("user").prefetch_related("replies__user")
    flags = list(threads.order_by("pk")[on_page(page, PAGE)])
    opened = open_up(member, {f.sentence_id for f in flags if f.user_id != member.user_id})
    rows, total = rows_json([flag.sentence_id for flag in flags]), waiting.count()

    def flag_json(flag: Flag) -> FlagJson:
        is_own = flag.user_id == member.user_id
        is_open = is_own or flag.sentence_id in opened
        return {
            "id": flag.pk,
            "sentence": rows[flag.sentence_id],
            "person": flag.user.username,
            "at": flag.at,
            "comment": flag.comment if is_open else None,
            "replies": replies_json(flag.replies.all() if is_open else (), for_author=is_own),
        }

    return {"total": total, "pages": page_count(total, PAGE), "flags": list(map(flag_json, flags))}


def stuck_json(project: Project, page: int) -> StuckListJson:
    stuck = stuck_sentences(project)
    ids = stuck[on_page(page, PAGE)]
    skippers = defaultdict(set)
    for pk, name in _skips(ids).values_list("sentence", "user__username"):
        skippers[pk].add(name)
    rows = rows_json(ids)
    return {
        "total": len(stuck),
        "pages": page_count(len(stuck), PAGE),
        "sentences": [{**rows[pk], "skipped_by": sorted(skippers[pk])} for pk in ids],
    }


@transaction.atomic
def resolve_flag(project: Project, flag_id: int, *, by: User) -> None:
    flag = Flag.objects.get(project=project, pk=flag_id)
    if Flag.objects.filter(pk=flag.pk, resolved_at=None).update(resolved_at=timezone.now()):
        record(project, "resolved a flag", by=by, sentence=flag.sentence_id)


@transaction.atomic
def offer_again(project: Project, sentence_ids: Collection[int], *, by: User) -> int:
    """Forget who skipped these. Whoever has seen their answers is still not offered them."""
    skips = _skips(sentence_ids)
    if offered := len(set(skips.values_list("sentence", flat=True))):
        skips.delete()
        record(project, "offered sentences again", by=by, sentences=offered)
    return offered


def _skips(sentence_ids: Collection[int]) -> QuerySet[Exclusion]:
    return Exclusion.objects.filter(sentence__in=sentence_ids)
