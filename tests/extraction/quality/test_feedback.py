import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.events import Argument, Event, Span, events_from_json, same_events
from extraction.quality.feedback import differences, likeness
from extraction.quality.parts import agreement_parts
from extraction.scoring import score
from tests.support import event

TEXT = "Mia hits old Rex with a pan."
RIGHT = event(TEXT, "Fight", "hits", Attacker="Mia", Victim="Rex")

spans = st.builds(lambda start: Span(start, start + 2), st.integers(0, 3))
arguments = st.lists(st.builds(Argument, st.sampled_from("ab"), spans), max_size=3, unique=True)
events = st.builds(Event, st.sampled_from("AB"), spans, arguments.map(tuple))
answers = st.lists(events, max_size=3, unique=True)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ([], "You missed the Fight event on “hits”."),
        ([RIGHT, event(TEXT, "Death", "pan")], "There is no Death event on “pan”."),
        ([{**RIGHT, "type": "Death"}], "The type of “hits” is Fight, not Death."),
        (
            [event(TEXT, "Fight", "hits old", Attacker="Mia", Victim="Rex")],
            "The trigger is “hits”, not “hits old”.",
        ),
        ([event(TEXT, "Fight", "hits", Attacker="Mia")], "You missed the Victim of “hits”: “Rex”."),
        (
            [event(TEXT, "Fight", "hits", Attacker="Mia", Victim="old Rex")],
            "The Victim of “hits” is “Rex”, not “old Rex”.",
        ),
        (
            [event(TEXT, "Fight", "hits", Attacker="Mia", Weapon="Rex")],
            "The role of “Rex” is Victim, not Weapon.",
        ),
        (
            [event(TEXT, "Fight", "hits", Attacker="Mia", Victim="Rex", Weapon="pan")],
            "“pan” is no Weapon of “hits”.",
        ),
    ],
)
def test_each_kind_of_slip_is_named(answer, said):
    assert differences(events_from_json(answer), events_from_json([RIGHT]), TEXT) == [said]


def test_a_near_answer_earns_part_of_the_score():
    near = events_from_json([event(TEXT, "Fight", "hits", Attacker="Mia")])
    assert likeness(near, events_from_json([RIGHT])) == pytest.approx(0.8)
    assert (likeness([], []), likeness(near, []), likeness([], near)) == (1, 0, 0)


@given(answers, answers)
def test_there_is_something_to_say_exactly_when_answers_differ(one, other):
    assert bool(differences(one, other, TEXT)) != same_events(one, other)


@given(answers, answers)
def test_the_parts_add_up_to_the_scorers_counts(one, other):
    scores, parts = score([(one, other)]), agreement_parts(one, other)
    for measure, has_role in (("trigger_cls", False), ("argument_cls", True)):
        own = [part for part in parts if bool(part[1]) == has_role]
        assert sum(part[2] for part in own) == scores[measure].correct
        assert sum(part[3] for part in own) == scores[measure].gold + scores[measure].predicted
