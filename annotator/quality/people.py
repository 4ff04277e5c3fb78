"""Each person's volume, pace and agreement, and who needs a closer look."""

from collections import Counter, defaultdict
from statistics import median_low
from typing import TypedDict

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Length, Round

from annotator.labelling.models import Assignment, Queue, State
from annotator.projects.models import Member, Project
from annotator.quality.agreement import Sums, agreement_of, live_pairs, sum_pairs
from extraction.quality.intervals import Estimate, share_of

LETTERS_A_SECOND = 50  # about 550 words a minute, twice the usual pace of reading
FEWEST_SIGNS = 8  # hasty or overruled answers; fewer may be chance
HASTY_SHARE = 0.1
OVERRULED_TIMES = 1.5

HASTY = Q(answer__seconds__lt=Length("sentence__text") / float(LETTERS_A_SECOND))


class PersonJson(TypedDict):
    id: int
    name: str
    role: str
    active: bool
    answers: dict[str, int]  # by queue
    seconds: float | None  # the median for an annotation
    agreement: Estimate | None  # F1 on whole events, against whoever had the other slot
    compared: int  # annotations that have met a second one
    overruled: int
    hasty: int  # annotations sent faster than the sentence can be read
    warnings: list[str]


def answers_in(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(project=project, state=State.SUBMITTED)


def people_figures(project: Project) -> list[PersonJson]:
    """Everyone who is a member or has answered. Nothing here tells what an answer was."""
    volume: dict[int, Counter[str]] = defaultdict(Counter)
    times: dict[int, Counter[float]] = defaultdict(Counter)
    overruled: Counter[int] = Counter()
    hasty: Counter[int] = Counter()
    rows = answers_in(project).values_list("user", "queue", Round(F("answer__seconds") * 10))
    for user, queue, tenths, count, lost, quick in rows.annotate(
        count=Count("pk"),
        lost=Count("pk", filter=Q(overruled=True)),
        quick=Count("pk", filter=HASTY),
    ).order_by():
        volume[user][queue] += count
        if queue == Queue.ANNOTATE:
            times[user][tenths / 10] += count
            overruled[user] += lost
            hasty[user] += quick
    pairs: dict[int, list[Sums]] = defaultdict(list)
    for sums in sum_pairs(live_pairs(project), ["first_user", "second_user"], ["event"]):
        pairs[sums["first_user"]].append(sums)
        pairs[sums["second_user"]].append(sums)

    def person(member: Member) -> PersonJson:
        user = member.user_id
        agreement = agreement_of(pairs[user])
        return {
            "id": user,
            "name": member.user.username,
            "role": member.role,
            "active": member.archived_at is None,
            "answers": {queue: volume[user][queue] for queue in Queue.values},
            "seconds": median_low(times[user].elements()) if times[user] else None,
            "agreement": agreement["measures"]["event"]["f1"] if agreement else None,
            "compared": agreement["pairs"] if agreement else 0,
            "overruled": overruled[user],
            "hasty": hasty[user],
            "warnings": [],
        }

    members = project.members.select_related("user").order_by("user__username")
    people = [person(m) for m in members if m.archived_at is None or m.user_id in volume]
    for each in people:
        found = (_overruled(each, [other for other in people if other is not each]), _hasty(each))
        each["warnings"] = [warning for warning in found if warning]
    return people


def _overruled(person: PersonJson, others: list[PersonJson]) -> str | None:
    """Only when even the low end of their interval is well above everyone else's rate."""
    own = _overruled_share([person])
    rest = _overruled_share(others)
    if not own or not rest or person["overruled"] < FEWEST_SIGNS:
        return None
    if own["low"] <= OVERRULED_TIMES * rest["value"]:
        return None
    return f"is overruled in {own['value']:.0%} of answers, and the others in {rest['value']:.0%}"


def _overruled_share(people: list[PersonJson]) -> Estimate | None:
    lost = sum(person["overruled"] for person in people)
    # An audit can overrule someone who worked alone, whose answer met no other.
    return share_of(lost, max(lost, sum(person["compared"] for person in people)))


def _hasty(person: PersonJson) -> str | None:
    hasty, answers = person["hasty"], person["answers"][Queue.ANNOTATE]
    if hasty < max(FEWEST_SIGNS, HASTY_SHARE * answers):
        return None
    return f"sent {hasty:,} of {answers:,} answers faster than the sentence can be read"
