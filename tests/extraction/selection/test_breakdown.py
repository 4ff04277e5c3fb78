import math

import pytest

from extraction.selection.breakdown import by_role, by_type, confusions, macro_f1
from extraction.selection.curves import cost_to_reach, gain_per_doubling
from extraction.validation import parse_events
from tests.support import event

TEXT = "Mia hits old Rex and runs home"


def events(*each):
    return parse_events([event(TEXT, type, word, **roles) for type, word, roles in each], TEXT)


GOLD = events(("Fight", "hits", {"Attacker": "Mia", "Victim": "Rex"}), ("Travel", "runs", {}))
PAIRS = [
    (GOLD, events(("Fight", "hits", {"Attacker": "Mia", "Victim": "old Rex"}))),
    (GOLD, events(("Fight", "hits", {"Victim": "Mia"}), ("Fight", "runs", {"Attacker": "home"}))),
    ((), events(("Travel", "home", {}))),
]


def test_scores_by_type_and_role():
    types, roles = by_type(PAIRS, "trigger_cls"), by_role(PAIRS)
    assert {name: counts.f1 for name, counts in types.items()} == {"Fight": 0.8, "Travel": 0}
    assert {name: counts.f1 for name, counts in roles.items()} == {"Attacker": 0.5, "Victim": 0}
    assert macro_f1(PAIRS, "trigger_cls") == 0.4


def test_each_mistake_counts_once():
    assert confusions(PAIRS) == {
        ("role", "Victim", "Victim"): 1,
        ("type", "Travel", None): 1,
        ("type", "Travel", "Fight"): 1,
        ("role", "Attacker", "Victim"): 1,
        ("role", "Victim", None): 1,
        ("type", None, "Travel"): 1,
    }


def test_the_gain_is_that_of_the_last_doubling():
    steady = [(n, 0.05 * math.log2(n)) for n in (100, 200, 400)]
    assert gain_per_doubling(steady) == pytest.approx(0.05)
    flat = [(100, 0.3), (200, 0.5), (400, 0.7), (600, 0.7), (800, 0.7)]
    assert gain_per_doubling(flat) == pytest.approx(0)


@pytest.mark.parametrize("labels", [[], [100, 400], [100, 400, 400], [500, 600, 700]])
def test_too_short_a_curve_has_no_gain(labels):
    assert gain_per_doubling([(n, 0.5) for n in labels]) is None


def test_cost_to_reach():
    curve = [(100, 0.4), (200, 0.6), (400, 0.7)]
    assert [cost_to_reach(curve, f1) for f1 in (0.3, 0.5, 0.7, 0.8)] == [100, 150, 400, None]
