"""Score how inconsistently one trigger is labelled, by counting alone.

A word with two senses gets two labels in different contexts, and a mistake gets them in the same
one. So the score is the chance that two uses with the same neighbouring word disagree, after
Dickinson and Meurers's variation n-grams.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, NamedTuple, TypedDict

Kind = Literal["type", "role", "unmarked"]

# Most triggers also have a sense that is no event, so being left unmarked says the least.
WEIGHTS: dict[Kind, float] = {"type": 1, "role": 0.9, "unmarked": 0.75}
AFTER = 0.8  # what follows a trigger varies more, and rightly, than what comes before it
PRIOR_PAIRS = 6  # how many pairs of like uses count as much as the rate over all uses
HALF_TRUST = 6  # with this many uses, a score is halved


class Uses(NamedTuple):
    """Uses of the word that are alike in all of this, as `concordance.Use` names it."""

    word: str
    type: str
    before: str
    after: str
    role_before: str
    role_after: str
    times: int


class ReadingJson(TypedDict):
    type: str  # empty: not marked
    role: str  # empty: as the trigger
    count: int


class FindingJson(TypedDict):
    kind: Kind
    score: float  # from 0 to 1
    about: str  # for roles: "before" or "after", the argument's side of the trigger
    readings: list[ReadingJson]  # commonest first


class _Vote(NamedTuple):
    context: Hashable
    choice: tuple[str, str]
    times: int


def findings_of(uses: Iterable[Uses]) -> list[FindingJson]:
    """Each kind of disagreement among the uses, most suspicious first."""
    uses = list(uses)
    marked = [use for use in uses if use.type]
    if not marked:
        return []
    types = [_Vote(use.after, (use.type, ""), use.times) for use in marked]
    [((usual, _), _)] = _tally(types).most_common(1)
    own = [use for use in marked if use.type == usual]
    before = [_Vote(u.before, (usual, u.role_before), u.times) for u in own if u.role_before]
    after = [_Vote(u.after, (usual, u.role_after), u.times) for u in own if u.role_after]
    missed = [_Vote((u.word, u.after), (u.type and usual, ""), u.times) for u in uses]
    everything = _tally(_Vote(None, (use.type, ""), use.times) for use in uses)
    found = [
        *_finding("type", types, shown=everything),
        *_finding("unmarked", missed, shown=everything),
        *_finding("role", before, about="before"),
        *_finding("role", after, about="after", weight=AFTER),
    ]
    return sorted(found, key=lambda finding: -finding["score"])


def _finding(
    kind: Kind,
    votes: list[_Vote],
    *,
    about: str = "",
    weight: float = 1,
    shown: Counter[tuple[str, str]] | None = None,
) -> Iterator[FindingJson]:
    tally = _tally(votes)
    if len(tally) < 2:
        return
    alike: dict[Hashable, Counter[tuple[str, str]]] = defaultdict(Counter)
    for vote in votes:
        alike[vote.context][vote.choice] += vote.times
    # A context with n uses holds n - 1 independent comparisons.
    groups = [(group.total() - 1, group) for group in alike.values() if group.total() > 1]
    differing = sum(pairs * _disagreement(group) for pairs, group in groups)
    rate = (differing + PRIOR_PAIRS * _disagreement(tally)) / (
        sum(pairs for pairs, _ in groups) + PRIOR_PAIRS
    )
    # Two readings in equal shares are the worst case. Many readings suggest many senses.
    two = sum(count for _, count in tally.most_common(2)) / tally.total()
    trust = tally.total() / (tally.total() + HALF_TRUST)
    readings = sorted((shown or tally).items(), key=lambda item: (-item[1], item[0]))
    yield {
        "kind": kind,
        "score": round(WEIGHTS[kind] * weight * min(2 * rate, 1) * two**2 * trust, 4),
        "about": about,
        "readings": [{"type": type, "role": role, "count": n} for (type, role), n in readings],
    }


def _tally(votes: Iterable[_Vote]) -> Counter[tuple[str, str]]:
    tally = Counter[tuple[str, str]]()
    for vote in sorted(votes, key=lambda vote: vote.choice):
        tally[vote.choice] += vote.times
    return tally


def _disagreement(tally: Counter[tuple[str, str]]) -> float:
    """The chance that two different uses have different labels."""
    total = tally.total()
    return 1 - sum(n * (n - 1) for n in tally.values()) / (total * (total - 1))
