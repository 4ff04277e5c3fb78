import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.events import Argument, Event, Span
from extraction.schema import movie_schema
from extraction.selection.effort import editor_actions
from extraction.validation import parse_events
from tests.extraction.toy import SCHEMA, toy_sentences
from tests.support import EXAMPLE, SHOOTS


def event(type, trigger, **roles):
    arguments = tuple(Argument(role, Span(at, at + 1)) for role, at in roles.items())
    return Event(type, Span(trigger, trigger + 1), arguments)


FIGHT = event("Fight", 1, Attacker=0, Victim=2)


def test_the_papers_example_takes_six_actions_or_one():
    events = parse_events([SHOOTS], EXAMPLE)
    assert editor_actions(events, (), movie_schema()) == 6
    assert editor_actions(events, events, movie_schema()) == 1


@pytest.mark.parametrize(
    ("wanted", "suggested", "actions"),
    [
        ([], [], 1),
        ([], [FIGHT], 2),
        ([FIGHT], [], 5),
        ([event("Fight", 1, Victim=2)], [], 5),  # the Attacker is passed over
        ([FIGHT, event("Travel", 5)], [], 8),  # the editor still asks for the Weapon
        ([FIGHT], [event("Fight", 1, Attacker=0)], 3),
        ([FIGHT], [event("Fight", 1, Attacker=0, Victim=3)], 3),
        ([FIGHT], [event("Fight", 1, Attacker=0, Victim=2, Weapon=4)], 2),
        ([event("Fight", 1)], [event("Travel", 1)], 3),
        ([FIGHT], [event("Travel", 1, Traveler=0, Destination=2)], 6),  # quicker to begin again
    ],
)
def test_actions(wanted, suggested, actions):
    assert editor_actions(wanted, suggested, SCHEMA) == actions


@pytest.mark.parametrize(
    ("wanted", "near_miss", "actions"),
    [
        ([], FIGHT, 1),
        ([FIGHT], FIGHT, 2),
        ([FIGHT], event("Fight", 1, Attacker=0), 4),
        ([FIGHT], event("Travel", 1, Traveler=0), 5),  # quicker to leave it
        ([FIGHT], event("Fight", 5, Attacker=0, Victim=2), 5),
    ],
)
def test_a_near_miss_costs_nothing_unless_it_is_taken(wanted, near_miss, actions):
    assert editor_actions(wanted, (), SCHEMA, [near_miss]) == actions


def test_taking_a_near_miss_ends_the_asking_for_roles():
    near_miss = event("Travel", 5)
    assert editor_actions([FIGHT, near_miss, event("Travel", 7)], (), SCHEMA, [near_miss]) == 8


@given(st.integers(0, 500), st.integers(0, 500))
def test_a_suggestion_costs_at_most_its_removal(one, other):
    wanted, suggested = (toy_sentences(1, seed)[0].events for seed in (one, other))
    afresh = editor_actions(wanted, (), SCHEMA)
    assert 1 <= editor_actions(wanted, suggested, SCHEMA) <= afresh + len(suggested)
