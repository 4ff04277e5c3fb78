"""Each person's volume, pace and agreement, and who needs a closer look."""

from collections import Counter, defaultdict
from statistics import median
from typing import TypedDict

from django.db.models import Count, Q
from django.db.models.functions import Length

from annotator.core.rows import chunks
from annotator.labelling.answers import answers_in
from annotator.labelling.models import Assignment, Pair, Queue
from annotator.projects.models import Member, Project
from annotator.quality.agreement import Sums, agreement_of, sum_pairs
from extraction.quality.intervals import Estimate, share_of

LETTERS_A_SECOND = 50  # about 550 words a minute, twice the usual pace of reading
RECENT = 200
FEWEST_SIGNS = 8  # hasty or overruled answers; fewer may be chance
HASTY_SHARE = 0.1
OVERRULED_TIMES = 1.5

HASTY = Q(answer__seconds__lt=Length("sentence__text") / float(LETTERS_A_SECOND))


class PersonQualityJson(TypedDict):
    id: int
    name: str
    role: str
    active: bool
    answers: dict[str, int]  # by queue
    agreement: Estimate | None  # F1 on whole events, against whoever had the other slot
    compared: int  # annotations that have met a second one
    overruled: int
    recent: int  # their latest annotations, which the next two figures are of
    seconds: float | None  # the median
    hasty: int  # sent faster than the sentence can be read
    warnings: list[str]


def people_figures(project: Project) -> list[PersonQualityJson]:
    """Everyone who is a member or has answered. The figures reveal no answer."""
    volume: dict[int, Counter[str]] = defaultdict(Counter)
    overruled: Counter[int] = Counter()
    # By user alone, which is the order of the index, so that nothing is sorted.
    own = answers_in(project).filter(user__in=project.members.values("user")).values_list("user")
    counts = {name: Count("user", filter=Q(queue=name)) for name in Queue.values}
    for user, lost, *answers in own.annotate(
        lost=Count("user", filter=Q(overruled=True)), **counts
    ):
        volume[user], overruled[user] = Counter(dict(zip(counts, answers, strict=True))), lost
    recent = _recent(project, [user for user in volume if volume[user][Queue.ANNOTATE]])
    # Like their answers, a person's pairs still count once the sentence is archived or sent back.
    every_round = Pair.objects.filter(project=project)
    pairs: dict[int, list[Sums]] = defaultdict(list)
    for sums in sum_pairs(every_round, ["first_user", "second_user"], ["event"]):
        pairs[sums["first_user"]].append(sums)
        pairs[sums["second_user"]].append(sums)

    def person(member: Member) -> PersonQualityJson:
        user = member.user_id
        agreement = agreement_of(pairs[user])
        return {
            "id": user,
            "name": member.user.username,
            "role": member.role,
            "active": member.archived_at is None,
            "answers": {queue: volume[user][queue] for queue in Queue.values},
            "seconds": median(seconds for seconds, _ in recent[user]) if recent[user] else None,
            "agreement": agreement["measures"]["event"]["f1"] if agreement else None,
            "compared": agreement["pairs"] if agreement else 0,
            "overruled": overruled[user],
            "recent": len(recent[user]),
            "hasty": sum(hasty for _, hasty in recent[user]),
            "warnings": [],
        }

    members = project.members.select_related("user").order_by("user__username")
    people = [person(m) for m in members if m.archived_at is None or m.user_id in volume]
    for each in people:
        found = (_overruled(each, [other for other in people if other is not each]), _hasty(each))
        each["warnings"] = [warning for warning in found if warning]
    return people


def _recent(project: Project, users: list[int]) -> dict[int, list[tuple[float, bool]]]:
    """For each person's latest annotations, the seconds taken and whether that was too few."""
    newest = answers_in(project).filter(queue=Queue.ANNOTATE).order_by("-answer_id").values("pk")
    found = defaultdict(list)
    for some in chunks(users):
        wanted = Q(*(Q(pk__in=newest.filter(user=user)[:RECENT]) for user in some), _connector=Q.OR)
        rows = Assignment.objects.filter(wanted).annotate(hasty=HASTY)
        for user, seconds, hasty in rows.values_list("user", "answer__seconds", "hasty"):
            found[user].append((seconds, hasty))
    return found


def _overruled(person: PersonQualityJson, others: list[PersonQualityJson]) -> str | None:
    """Only when even the low end of their interval is well above everyone else's rate."""
    own = _overruled_share([person])
    rest = _overruled_share(others)
    if not own or not rest or person["overruled"] < FEWEST_SIGNS:
        return None
    if own["low"] <= OVERRULED_TIMES * rest["value"]:
        return None
    return f"is overruled in {own['value']:.0%} of answers, and the others in {rest['value']:.0%}"


def _overruled_share(people: list[PersonQualityJson]) -> Estimate | None:
    lost = sum(person["overruled"] for person in people)
    # An audit can overrule someone who worked alone, whose answer met no other.
    return share_of(lost, max(lost, sum(person["compared"] for person in people)))


def _hasty(person: PersonQualityJson) -> str | None:
    hasty, answers = person["hasty"], person["recent"]
    if hasty < max(FEWEST_SIGNS, HASTY_SHARE * answers):
        return None
    return f"sent {hasty} of their last {answers} answers faster than the sentence can be read"
